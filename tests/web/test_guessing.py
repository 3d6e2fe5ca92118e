"""The limits on wrong passwords."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db import connection
from django.db.models import F
from django.test import Client

from accounts import guessing
from accounts.models import User

PASSWORD = "rally-on-clay"
NEW = {"new_password1": "volley-on-grass", "new_password2": "volley-on-grass"}
IN, WRONG, PAUSED = 302, 200, 429


@pytest.fixture
def home():
    """A browser that Ana has signed in with."""
    User.objects.create_user("ana", password=PASSWORD)
    return signed_in("ana")


def signed_in(name):
    browser = Client()
    assert sign_in(name, browser=browser) == IN
    return browser


def sign_in(name="ana", password=PASSWORD, address="192.0.2.1", browser=None):
    browser = browser or Client()
    browser.cookies.pop("reelrank_session", None)
    return browser.post(
        "/sign-in/", {"username": name, "password": password}, REMOTE_ADDR=address
    ).status_code


def wait(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))


def test_ten_wrong_passwords_pause_a_name_at_an_address_however_it_is_spelled(home):
    spellings = ["ana", "ANA", " Ana ", "\uff41na", "a\u207fa"]
    assert [sign_in(name, "wrong") for name in spellings * 2] == [WRONG] * 9 + [PAUSED]
    assert (sign_in(), sign_in(address="::ffff:192.0.2.1"), sign_in(address="192.0.2.2")) == (
        PAUSED,
        PAUSED,
        IN,
    )
    wait(10)
    assert sign_in(password="wrong") == PAUSED  # which does not prolong it
    wait(6)
    assert sign_in() == IN


def test_a_name_that_nobody_has_gets_the_same_answers(home):
    assert [sign_in("nobody", "wrong") for _ in range(10)] == [WRONG] * 9 + [PAUSED]


def test_many_names_from_one_network_pause_it_but_not_a_known_browser(home):
    for number in range(guessing.FROM_AN_ADDRESS):
        assert sign_in(f"n{number}", "wrong", f"2001:db8::{number}") == WRONG
        if number == 25:  # signing in to an account of one's own clears nothing
            assert sign_in(address="2001:db8::1") == IN
    assert sign_in(address="2001:db8::ffff") == PAUSED
    assert sign_in(address="2001:db8::ffff", browser=home) == sign_in(address="2001:db8:1::1") == IN


def test_one_name_from_many_addresses_is_paused_but_not_for_its_owners_browser(home):
    User.objects.create_user("ben", password=PASSWORD)
    bens = signed_in("ben")
    for number in range(guessing.FOR_A_NAME):
        assert sign_in(password="wrong", address=f"198.51.100.{number}") == WRONG
    (hers,) = (name for name in home.cookies if "known" in name)
    bens.cookies[hers] = next(cookie.value for name, cookie in bens.cookies.items() if "known" in name)
    assert sign_in() == sign_in(browser=bens) == PAUSED
    assert sign_in(browser=home) == sign_in("ben") == IN


def test_a_known_browser_has_ten_tries_and_is_forgotten_with_the_password(home):
    borrowed = signed_in("ana")
    for number in range(10):
        sign_in(password="wrong", address=f"198.51.100.{number}", browser=borrowed)
    assert sign_in(browser=borrowed) == PAUSED
    wait(16)
    assert home.post("/password/", {"old_password": PASSWORD, **NEW}).status_code == IN
    for _ in range(10):
        sign_in(password="wrong")
    assert [sign_in(password="volley-on-grass", browser=each) for each in (borrowed, home)] == [PAUSED, IN]


@pytest.mark.parametrize(("path", "field"), [("/password/", "old_password"), ("/your-data/", "password")])
def test_a_form_that_asks_for_the_password_again_has_the_same_limit_and_keeps_none(home, path, field):
    def post(password):
        return home.post(path, {field: password, "understood": "on", **NEW}).status_code

    assert [post("near-miss") for _ in range(10)] + [post(PASSWORD)] == [WRONG] * 9 + [PAUSED] * 2
    assert User.objects.get().check_password(PASSWORD)
    stored = str(list(AccessAttempt.objects.values()))
    assert not any(secret in stored for secret in ("near-miss", "volley"))


def test_the_admin_site_checks_no_password_itself(admin):
    admin.user.set_password(PASSWORD)
    admin.user.save()
    admin.force_login(admin.user)
    assert admin.post("/admin/password_change/", {"old_password": PASSWORD, **NEW}).url == "/password/"
    assert User.objects.get().check_password(PASSWORD)
    (browser := Client()).post("/admin/login/", {"username": "admin", "password": PASSWORD})
    assert browser.get("/").status_code == 302


def test_guesses_that_arrive_together_get_no_more_tries(home, monkeypatch):
    checked = []
    monkeypatch.setattr(User, "check_password", lambda user, password: checked.append(password))

    def guess(number):
        sign_in(password=f"guess {number}")
        connection.close()

    with ThreadPoolExecutor(12) as threads:
        list(threads.map(guess, range(24)))
    assert len(checked) == 10


def test_a_browser_that_many_share_is_known_to_ten_of_them(client):
    for number in range(12):
        User.objects.create_user(f"n{number}", password=PASSWORD)
        assert sign_in(f"n{number}", browser=client) == IN
    assert sum("known" in name and bool(cookie.value) for name, cookie in client.cookies.items()) == 10
