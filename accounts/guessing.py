"""Limits on wrong passwords. django-axes keeps the count; the settings point it at the rules here.

A browser that has signed in to an account carries a cookie for it, and has a count of its own. So
others can pause an account's new browsers, but never those of its owner.
"""

import hashlib
import secrets
import threading
from datetime import timedelta
from typing import Any

from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from django import forms
from django.conf import settings
from django.contrib import auth
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts import names
from accounts.addresses import client_address
from accounts.models import User
from accounts.roles import SignedInRequest

FOR_A_NAME, FROM_AN_ADDRESS = 30, 50
WRONG = "This is not your password."
_KNOWN_FOR, _OTHERS_KEPT = timedelta(days=365), 9
_COOKIE = "reelrank_known_"

one_at_a_time = threading.Lock()
"""Held over a check. A failure counts only afterwards, so a burst of guesses would all be let through."""


class Limits(AxesDatabaseHandler):
    def is_locked(self, request: HttpRequest, credentials: dict[str, Any] | None = None) -> bool:
        counted = counted_as(request, credentials)
        if "/" in counted:
            return _failures(username=counted) >= settings.AXES_FAILURE_LIMIT
        return (
            super().is_locked(request, credentials)
            or _failures(username=counted) >= FOR_A_NAME
            or _failures(ip_address=client_address(request)) >= FROM_AN_ADDRESS
        )


def counted_as(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name's digest, and after a slash the browser, if the account knows it."""
    name = (credentials or {}).get("username") or ""
    user = names.user_named(name) if request.COOKIES else None
    browser = user and request.get_signed_cookie(_cookie(user), None, user.password, _KNOWN_FOR)
    return f"{_digest(name)}/{browser}" if browser else _digest(name)


def know_browser(request: HttpRequest, response: HttpResponse, user: User) -> HttpResponse:
    """Signed with the password, so that a new one forgets the browsers of whoever knew the old."""
    others = [name for name in request.COOKIES if name.startswith(_COOKIE) and name != _cookie(user)]
    for name in others[:-_OTHERS_KEPT]:  # or a club's computer would outgrow what proxies take as a header
        response.delete_cookie(name)
    options = {"max_age": _KNOWN_FOR, "secure": settings.SESSION_COOKIE_SECURE, "samesite": "Lax"}
    response.set_signed_cookie(_cookie(user), secrets.token_hex(8), user.password, httponly=True, **options)
    return response


def forgive(user: User) -> None:
    AccessAttempt.objects.filter(username__startswith=_digest(user.username)).delete()


def is_own_password(request: SignedInRequest, password: str) -> bool:
    """Call it outside any transaction. Past a limit, the view's answer is replaced by a 429."""
    with one_at_a_time:
        return auth.authenticate(request, username=request.user.username, password=password) is not None


class ConfirmForm(forms.Form):
    """Asks for the password again, before a step that a borrowed browser must not take."""

    password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))

    def __init__(self, request: SignedInRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request

    def clean_password(self) -> None:
        if not is_own_password(self.request, self.cleaned_data["password"]):
            raise forms.ValidationError(WRONG)


def _failures(**of: str | None) -> int:
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    return recent.filter(**of).aggregate(all=Sum("failures_since_start"))["all"] or 0


def _digest(name: str) -> str:
    """People type their password into the wrong box."""
    return hashlib.sha256(names.folded(name).encode()).hexdigest()


def _cookie(user: User) -> str:
    return _COOKIE + user.tag
