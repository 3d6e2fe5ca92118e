"""Personal tokens, with which a program acts as its user through the REST API."""

import hashlib
import secrets
import uuid
from datetime import timedelta
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from reelrank.errors import BadInput

PREFIX = "reelrank_"
"""So that a scanner of leaked secrets can be taught to find one."""

MOST_TOKENS = 50
_NOTED_EVERY = timedelta(minutes=1)


class Token(models.Model):
    """Only a digest is kept, so the database holds no usable token."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True)
    used = models.DateTimeField(null=True, help_text="To the minute.")

    class Meta:
        ordering = ["-created", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires <= timezone.now()


@transaction.atomic
def make(user: User, name: str, days: int | None = None, client_id: uuid.UUID | None = None) -> str:
    """The token itself, which nobody can look up again. Raises `BadInput`."""
    if Token.objects.filter(pk=(token_id := client_id or uuid.uuid4())).exists():
        raise BadInput("That token was made already, and is shown only once. Revoke it if you have lost it.")
    if user.tokens.count() >= MOST_TOKENS:
        raise BadInput(f"You can keep {MOST_TOKENS} tokens. Revoke one first.")
    secret = PREFIX + secrets.token_hex(24)
    expires = timezone.now() + timedelta(days=days) if days else None
    user.tokens.create(id=token_id, name=name, digest=_digest(secret), expires=expires)
    return secret


def use(secret: str) -> Token | None:
    """The token, if it stands. Its use is noted once a minute, so reading seldom takes the write lock."""
    token = Token.objects.select_related("user").filter(digest=_digest(secret)).first()
    if not token or token.expired or not token.user.is_active:
        return None
    if not token.used or token.used < timezone.now() - _NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(used=timezone.now())
    return token


@receiver(post_save, sender=User)
def _end_with_the_password(instance: User, **signal: Any) -> None:
    """Whoever knew the old password may have made a token. Django sets `_password` for a new one alone."""
    if getattr(instance, "_password", None) is not None or not instance.is_active:
        instance.tokens.all().delete()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
