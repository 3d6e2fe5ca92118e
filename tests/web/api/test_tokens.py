import re
import subprocess
import sys
import uuid
from datetime import timedelta

import pytest
from django.contrib.auth.hashers import make_password
from django.core import serializers
from django.test import Client
from django.utils import timezone

from accounts import people, tokens
from accounts.models import User
from accounts.tokens import Token
from tests.web.api.steps import Program


def status_with(token):
    return Client().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_token_is_shown_once_stored_as_a_digest_and_revoked(owner, other):
    fields = {"name": "<b>Laptop", "days": 7, "client_id": uuid.uuid4()}
    made = owner.post("/tokens/", fields)
    (secret,) = re.findall(r"reelrank_[0-9a-f]{48}", made.text)
    assert "no-store" in made["Cache-Control"]
    again = owner.post("/tokens/", fields)
    assert "made already" in again.text
    stored = serializers.serialize("json", Token.objects.all()) + str(dict(owner.session))
    assert secret[-48:] not in again.text + owner.get("/tokens/").text + stored
    assert "Never used" in again.text

    assert status_with(secret) == 200
    assert re.search("&lt;b&gt;Laptop.*Last used", owner.get("/tokens/").text, re.DOTALL)
    token = Token.objects.get()
    assert round((token.expires - token.created) / timedelta(days=1)) == 7
    assert other.post(f"/tokens/{token.id}/revoke/").status_code == 404
    assert owner.post(f"/tokens/{token.id}/revoke/").status_code == 302
    assert status_with(secret) == 401


def test_the_api_takes_no_cookie_and_the_pages_no_token(owner, other):
    program = Program(other)
    refused = owner.get("/api/v1/me")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert owner.get("/api/v1/me", headers=program.headers).json()["username"] == "other"
    assert Client().get(f"/api/v1/me?access_token={program.token}").status_code == 401
    assert {status_with(each) for each in ("", program.token[:-1], "é", Token.objects.get().digest)} == {401}
    assert program.client.get("/tokens/").url.startswith("/sign-in/")
    assert not program.client.get("/api/v1/me").cookies
    strict = Client(enforce_csrf_checks=True, headers=program.headers)
    assert strict.post("/api/v1/profile/reset", "", "application/json").status_code == 200


def _expire(user):
    Token.objects.update(expires=timezone.now())


def _new_password(user):
    user.set_password("volley-on-grass")
    user.save()


def _deactivate_for_a_while(user):
    people.change(user, active=False)
    people.change(user, active=True)


def _deactivate_in_the_database(user):
    User.objects.update(is_active=False)


@pytest.mark.parametrize(
    "end", [_expire, _new_password, _deactivate_for_a_while, _deactivate_in_the_database]
)
def test_what_ends_a_token(owner, end):
    token = Program(owner).token
    assert status_with(token) == 200
    end(owner.user)
    assert status_with(token) == 401


def test_a_token_outlasts_a_stronger_hash_and_follows_the_role(owner, settings):
    User.objects.update(password=(weak := make_password("rally-on-clay", "salt")))
    program = Program(owner)
    assert User.objects.get().check_password("rally-on-clay")
    assert User.objects.get().password != weak
    assert program.refused("GET", "/status")[0] == 403
    people.change(owner.user, role="admin")
    assert program.get("/status")["disk"]["free"] > 0


def test_a_user_keeps_so_many(owner, monkeypatch):
    monkeypatch.setattr(tokens, "MOST_TOKENS", 1)
    Program(owner)
    assert "Revoke one first" in owner.post("/tokens/", {"name": "More"}).text


def test_the_site_loads_the_api_only_when_it_is_asked_for():
    code = "import sys, tests.settings, hlsite.asgi, hlsite.urls; print('pydantic' in sys.modules);"
    code += "import hlsite.api.routes; print({'torch', 'av', 'cv2', 'sklearn', 'librosa'} & set(sys.modules))"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.stdout.split() == ["False", "set()"], ran.stderr
