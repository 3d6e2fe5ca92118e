import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from accounts.invitations import invite_first_admin
from accounts.models import Invitation, User

PASSWORD = "rally-on-clay"


def join(path, name, password=PASSWORD):
    return Client().post(path, {"username": name, "password1": password, "password2": password})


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


def test_only_admins_invite(rater):
    assert rater.post("/people/", {"role": "admin"}).status_code == 403
    assert not Invitation.objects.exists()


def test_guessing_a_password_locks_that_name_out(client):
    User.objects.create_user("ana", password=PASSWORD)
    for _ in range(10):
        client.post("/sign-in/", {"username": "ana", "password": "wrong"})
    assert client.post("/sign-in/", {"username": "ana", "password": PASSWORD}).status_code == 429


def test_a_new_password_signs_other_devices_out():
    User.objects.create_user("ana", password=PASSWORD)
    here, there = Client(), Client()
    for device in (here, there):
        device.post("/sign-in/", {"username": "ana", "password": PASSWORD})
    new = {"new_password1": "volley-on-grass", "new_password2": "volley-on-grass"}
    here.post("/password/", {"old_password": PASSWORD, **new})
    assert (here.get("/").status_code, there.get("/").status_code) == (200, 302)


def test_the_training_page_invites_a_rater(admin):
    assert "/people/?role=rater" in admin.get("/training/").text
    assert '<option value="rater" selected>' in admin.get("/people/?role=rater").text
