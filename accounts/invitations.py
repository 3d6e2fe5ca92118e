"""The ways to an account: a one-time link, or sign-up while an admin keeps it open."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts import names, people
from accounts.models import Invitation, Role, SignUp, SignUpSwitch, User
from reelrank.errors import BadInput

VALID_FOR = timedelta(days=7)
HOURLY_FROM_AN_ADDRESS, HOURLY = 10, 50


class TooMany(BadInput):
    """Sign-up is open, but not to this many so quickly."""


def invite(role: str, inviter: User | None) -> str:
    """The path of a new link."""
    token, fields = Invitation.new(VALID_FOR)
    Invitation.objects.create(role=role, inviter=inviter, **fields)
    return reverse("join", args=[token])


def invite_first_admin() -> str | None:
    """A link for the first admin, if there is none yet. Any earlier such link stops working."""
    Invitation.objects.filter(inviter=None).delete()
    if User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        return None
    return invite(Role.ADMIN, None)


@transaction.atomic
def accept(invitation: Invitation, user: User) -> bool:
    """Store the new user, unless the link has gone meanwhile."""
    people.locked_admins()
    if used := invitation.use():
        _admit(user, invitation.role)
    return used


def sign_up_is_open() -> bool:
    return bool(SignUpSwitch.objects.order_by("id").values_list("open", flat=True).last())


def check_room(address: str | None) -> None:
    recent = SignUp.objects.filter(created__gt=timezone.now() - timedelta(hours=1))
    if recent.filter(address=address).count() >= HOURLY_FROM_AN_ADDRESS or recent.count() >= HOURLY:
        raise TooMany("Too many accounts were made in the last hour. Try later, or ask for an invitation.")


@transaction.atomic
def sign_up(user: User, address: str | None) -> None:
    people.locked_admins()
    check_room(address)
    SignUp.objects.filter(created__lt=timezone.now() - timedelta(hours=1)).delete()
    SignUp.objects.create(address=address)
    _admit(user, Role.MEMBER)


def _admit(user: User, role: str) -> None:
    """The form has checked the name, but not under the lock."""
    if cause := names.objection(user.username, user):
        raise BadInput(cause)
    user.role = role
    user.save()
