import re
import unicodedata
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts import invitations, names, tokens
from accounts.invitations import invite_first_admin
from accounts.models import Invitation, PasswordReset, SignUp, User
from hlsite import cli
from tests.web.conftest import Visitor

PASSWORD = "rally-on-clay"
NEW = {"new_password1": "volley-on-grass", "new_password2": "volley-on-grass"}


def join(path, name, password=PASSWORD, role="admin", **request):
    fields = {"username": name, "password1": password, "password2": password, "role": role}
    return Client().post(path, fields, **request)


def change(admin, visitor, **fields):
    return admin.post(f"/people/{visitor.user.pk}/", fields, follow=True).text


def password_link(admin, user):
    page = admin.post(f"/people/{user.pk}/password/", follow=True).text
    return re.search(r"testserver(/password/[\w-]+/)", page)[1]


def invitation(admin, role):
    return re.search(r"/join/[\w-]+/", admin.post("/people/", {"role": role}, follow=True).text)[0]


def test_the_first_link_makes_one_admin_and_then_no_more():
    link = invite_first_admin()
    assert join(link, "ana").status_code == 302
    assert join(link, "ben").status_code == 410
    assert [(user.username, user.role) for user in User.objects.all()] == [("ana", "admin")]
    assert invite_first_admin() is None


def test_a_restart_retires_the_earlier_link():
    earlier, later = invite_first_admin(), invite_first_admin()
    assert (Client().get(earlier).status_code, Client().get(later).status_code) == (410, 200)


def test_a_weak_password_is_refused_and_leaves_the_link_usable():
    link = invite_first_admin()
    assert "too common" in join(link, "ana", "password").text
    assert join(link, "ana").status_code == 302


def test_an_invitation_gives_its_role_and_is_not_stored(admin):
    link = invitation(admin, "rater")
    assert link.split("/")[2] not in str(list(Invitation.objects.values()))
    join(link, "ben")
    assert User.objects.get(username="ben").role == "rater"


def test_withdrawn_and_expired_invitations_are_dead(admin):
    withdrawn = invitation(admin, "member")
    admin.post(f"/people/invitations/{Invitation.objects.get().id}/withdraw/")
    assert join(withdrawn, "ben").status_code == 410
    expired = invitation(admin, "member")
    Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert join(expired, "ben").status_code == 410


def test_a_new_password_signs_other_devices_out():
    User.objects.create_user("ana", password=PASSWORD)
    here, there = Client(), Client()
    for device in (here, there):
        device.post("/sign-in/", {"username": "ana", "password": PASSWORD})
    here.post("/password/", {"old_password": PASSWORD, **NEW})
    assert (here.get("/").status_code, there.get("/").status_code) == (200, 302)


def test_the_training_page_invites_a_rater(admin):
    assert "/people/?role=rater" in admin.get("/training/").text
    assert '<option value="rater" selected>' in admin.get("/people/?role=rater").text


def test_a_link_has_the_public_address_or_says_how_far_it_reaches(admin, settings):
    def page(host):
        admin.post("/people/", {"role": "member"}, HTTP_HOST=host)
        return admin.get("/people/", HTTP_HOST=host).text

    settings.ALLOWED_HOSTS = ["*"]
    for host in ("localhost:8000", "127.0.0.1:8000", "[::1]:8000"):
        assert f'"http://{host}/join/' in (text := page(host))
        assert "only on this computer" in text
    assert "only within your network" in page("nas.local:8000")
    settings.PUBLIC_URL = "https://video.example.org"
    assert '"https://video.example.org/join/' in (text := page("localhost"))
    assert "only on this computer" not in text
    assert "/join/" not in admin.get("/people/").text


def test_sign_up_makes_members_and_only_while_it_is_open(admin):
    assert join("/sign-up/", "ben").status_code == 403
    assert "/sign-up/" not in Client().get("/sign-in/").text
    admin.post("/people/sign-up/", {"open": "true"})
    assert "/sign-up/" in Client().get("/sign-in/").text
    assert "open to all members" in Client().get("/sign-up/").text
    assert join("/sign-up/", "ben", role="admin").url == "/"
    admin.post("/people/sign-up/", {"open": "false"})
    assert join("/sign-up/", "cy").status_code == 403
    assert dict(User.objects.values_list("username", "role")) == {"admin": "admin", "ben": "member"}


def test_sign_ups_are_limited_by_address_and_in_all(admin, monkeypatch):
    monkeypatch.setattr(invitations, "HOURLY", 12)
    admin.post("/people/sign-up/", {"open": "true"})
    addresses = ["192.0.2.1"] * 11 + ["192.0.2.2", "192.0.2.3", "192.0.2.4"]
    answers = [join("/sign-up/", f"n{n}", REMOTE_ADDR=each).status_code for n, each in enumerate(addresses)]
    assert answers == [302] * 10 + [429, 302, 302, 429]
    assert join(invitation(admin, "member"), "invited", REMOTE_ADDR="192.0.2.1").status_code == 302
    SignUp.objects.update(created=timezone.now() - timedelta(minutes=61))
    assert join("/sign-up/", "later", REMOTE_ADDR="192.0.2.1").status_code == 302


def test_on_a_home_network_nobody_signs_up_under_a_name_that_a_stranger_could_own(admin, settings):
    settings.ALLOWED_HOSTS = ["*"]
    admin.post("/people/sign-up/", {"open": "true"})
    for host in ("other.example.org", "other.example.org.:8000", "192.0.2.7.example.org"):
        assert join("/sign-up/", "ben", HTTP_HOST=host).status_code == 403
    for number, host in enumerate(["192.0.2.7:8000", "[2001:db8::7]", "nas", "nas.local:8000"]):
        assert join("/sign-up/", f"n{number}", HTTP_HOST=host).status_code == 302


def test_no_name_passes_for_another(admin):
    for name in ("Éloïse", "Straße", "Иван", "poe"):
        User.objects.create_user(name)
    link = invitation(admin, "member")
    cyrillic_a, wide_a, blank = "\u0430", "\uff41", "\u3164"
    for name in (
        *("ADMIN", "éLOÏSE", "STRASSE", "иВАН", "\u0440\u043e\u0435", "former-member-7", blank),
        *(f"{cyrillic_a}dmin", f"{wide_a}dmin", f"admin{blank}", "E\u0301loi\u0308se"),
    ):
        assert "username" in join(link, name).context["form"].errors, name
    assert join(link, "Ivan").status_code == 302


@given(st.text(st.characters(max_codepoint=0x52F, exclude_characters="ı"), max_size=12))  # noqa: RUF001
def test_a_name_is_the_same_in_any_case_and_form(name):
    forms = (name.upper(), name.lower(), unicodedata.normalize("NFD", name))
    assert {names.folded(each) for each in forms} == {names.folded(name)}


def test_a_name_signs_in_in_any_case_unless_two_older_accounts_share_it():
    for name in ("Éloïse", "ana", "Ana"):
        User.objects.create_user(name, password=PASSWORD)

    def signed_in_as(name):
        (browser := Client()).post("/sign-in/", {"username": name, "password": PASSWORD})
        return str(browser.get("/").wsgi_request.user)

    assert list(map(signed_in_as, ["éloïse", "ana", "Ana", "ANA"])) == [
        "Éloïse",
        "ana",
        "Ana",
        "AnonymousUser",
    ]


def test_the_last_admin_stays(admin, other):
    for fields in ({"role": "rater"}, {"active": "false"}):
        assert "the only admin" in change(admin, admin, **fields)
    change(admin, other, role="admin", active="false")
    assert "the only admin" in change(admin, admin, role="member")
    change(admin, other, active="true")
    change(admin, admin, role="member")
    other.force_login(other.user)
    assert (admin.get("/people/").status_code, other.get("/people/").status_code) == (403, 200)


def test_a_superuser_can_be_made_a_member(admin, other):
    User.objects.filter(pk=other.user.pk).update(is_superuser=True, role="admin")
    change(admin, other, role="member")
    assert other.get("/people/").status_code == 403


@pytest.mark.parametrize("fields", [{"role": "rater"}, {"active": "false"}])
def test_an_admins_links_go_with_their_role(admin, fields):
    second = Visitor("second", "admin")
    links = invitation(second, "admin"), password_link(second, admin.user)
    change(admin, second, **fields)
    assert [Client().get(each).status_code for each in links] == [410, 410]


def test_deactivation_ends_every_way_in_and_activation_brings_back_only_the_password(admin, other):
    other.user.set_password(PASSWORD)
    other.user.save()
    other.force_login(other.user)
    link, token = password_link(admin, other.user), tokens.make(other.user, "Script")
    credentials = {"username": "other", "password": PASSWORD}
    change(admin, other, active="false")
    assert Client().post("/sign-in/", credentials).status_code == 200
    assert "is deactivated" in admin.post(f"/people/{other.user.pk}/password/", follow=True).text
    change(admin, other, active="true")
    assert (other.get("/").status_code, Client().get(link).status_code, tokens.use(token)) == (302, 410, None)
    assert Client().post("/sign-in/", credentials).status_code == 302


def test_a_password_link_works_once_and_ends_the_old_sessions(admin, other):
    earlier, link = password_link(admin, other.user), password_link(admin, other.user)
    token, browser = tokens.make(other.user, "Script"), Client()
    assert link.split("/")[2] not in str(list(PasswordReset.objects.values()))
    assert "too common" in browser.post(link, dict.fromkeys(NEW, "password")).text
    assert (other.get("/").status_code, browser.post(earlier, NEW).status_code) == (200, 410)
    assert browser.post(link, NEW, follow=True).wsgi_request.user == other.user
    assert (other.get("/").status_code, tokens.use(token)) == (302, None)
    assert Client().post(link, NEW).status_code == 410
    assert User.objects.get(username="other").check_password("volley-on-grass")


def test_a_password_link_is_withdrawn_or_expires(admin, other):
    link = password_link(admin, other.user)
    admin.post(re.search(r"/people/passwords/\d+/withdraw/", admin.get("/people/").text)[0])
    assert Client().post(link, NEW).status_code == 410
    link = password_link(admin, other.user)
    PasswordReset.objects.update(expires=timezone.now())
    assert Client().post(link, NEW).status_code == 410


def test_the_command_lets_a_locked_out_admin_back_in(admin, monkeypatch):
    monkeypatch.setattr(cli, "_open_library", lambda: None)  # the test's own is open
    for _ in range(10):
        locked = Client().post("/sign-in/", {"username": "admin", "password": "forgotten"})
    assert locked.status_code == 429
    unknown = CliRunner().invoke(cli.main, ["password", "root"])
    assert (unknown.exit_code, "The admins are: admin." in unknown.stderr) == (2, True)
    link = CliRunner().invoke(cli.main, ["password", "Admin"]).stdout.strip()
    assert Client().post(link.removeprefix("http://127.0.0.1:8000"), NEW).status_code == 302
    assert Client().post("/sign-in/", {"username": "admin", "password": "volley-on-grass"}).status_code == 302
