"""Whom the token speaks for."""

from datetime import datetime
from typing import Literal

from hlsite.api.gate import TokenRequest
from hlsite.api.operations import Resource
from hlsite.api.shapes import Answer
from library import allowances

resource = Resource("You", __doc__)


class Token(Answer):
    name: str
    expires: datetime | None


class Me(Answer):
    username: str
    role: Literal["member", "rater", "admin"]
    token: Token
    stored_bytes: int
    storage_limit_bytes: int


@resource.route("GET /me")
def get_me(request: TokenRequest) -> Me:
    """Your account, this token, and the room that your uploads take."""
    user, use = request.user, allowances.use_of(request.user)
    account = {"username": user.username, "role": user.role, "token": request.token}
    return Me.model_validate(account | {"stored_bytes": use.total, "storage_limit_bytes": use.limit})
