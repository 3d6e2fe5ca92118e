"""What an admin does to an account."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import names, push
from accounts.models import Invitation, PasswordReset, Role, User
from reelrank.errors import BadInput


def everyone() -> QuerySet[User]:
    """But those who have deleted their account."""
    return User.objects.exclude(is_active=False, username__startswith=names.FORMER)


def locked_admins() -> list[User]:
    """Until the transaction ends, nobody else gets past this."""
    return list(User.objects.select_for_update().filter(role=Role.ADMIN, is_active=True).order_by("pk"))


def keep_an_admin(leaving: User) -> None:
    if locked_admins() == [leaving]:
        raise BadInput(f"{leaving} is the only admin. Make someone else an admin first.")


@transaction.atomic
def change(user: User, *, role: str | None = None, active: bool | None = None) -> None:
    """What is not given stays as it is."""
    locked_admins()
    user.refresh_from_db()
    user.role, user.is_active = role or user.role, user.is_active if active is None else active
    if not (user.is_admin and user.is_active):
        keep_an_admin(user)
        user.is_superuser = False
        # With a link of their own making, they could come back as an admin.
        Invitation.objects.filter(inviter=user).delete()
        PasswordReset.objects.filter(maker=user).delete()
    if not user.is_active:
        PasswordReset.objects.filter(user=user).delete()
        _end_sessions(user)
    user.save(update_fields=["role", "is_active", "is_superuser"])
    push.notify(push.ACCESS)


def _end_sessions(user: User) -> None:
    """They would work again once the account does."""
    for session in list(Session.objects.filter(expire_date__gt=timezone.now())):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
