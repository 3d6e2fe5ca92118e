"""One-time links: the only way to an account."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.models import Invitation, Role, User

VALID_FOR = timedelta(days=7)


def invite(role: str, inviter: User | None) -> str:
    """The path of a new link."""
    token = secrets.token_urlsafe(24)
    expires = timezone.now() + VALID_FOR
    Invitation.objects.create(digest=_digest(token), role=role, inviter=inviter, expires=expires)
    return reverse("join", args=[token])


def invite_first_admin() -> str | None:
    """A link for the first admin, if there is none yet. Any earlier such link stops working."""
    Invitation.objects.filter(inviter=None).delete()
    if User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        return None
    return invite(Role.ADMIN, None)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now()).order_by("expires")


def find(token: str) -> Invitation | None:
    return open_invitations().filter(digest=_digest(token)).first()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
