"""The login behind a websocket, which outlives a sign-out, a new password or a change of role."""

from typing import Any

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User

_ROWS = "SELECT * FROM django_session, accounts_user WHERE session_key = %s AND expire_date > %s AND id = %s"


class Login:
    def __init__(self, session_key: str | None) -> None:
        self._session_key = session_key
        self._user: User | None = None
        self._rows: Any = None

    def user(self) -> User | None:
        """Read afresh each time. Django's check takes milliseconds, so it is repeated only on other rows."""
        rows = self._user and self._read_rows(self._user)
        if not rows or rows != self._rows:
            request = HttpRequest()
            request.session = SessionStore(self._session_key)
            user = auth.get_user(request)
            self._user, self._rows = user if isinstance(user, User) else None, rows
        return self._user

    def _read_rows(self, user: User) -> Any:
        with connection.cursor() as cursor:
            now = connection.ops.adapt_datetimefield_value(timezone.now())
            cursor.execute(_ROWS, [self._session_key, now, user.pk])
            return cursor.fetchall()
