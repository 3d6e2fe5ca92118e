"""A new password by one-time link, with no mail server."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse

from accounts import guessing, push
from accounts.models import PasswordReset, User
from reelrank.errors import BadInput

VALID_FOR = timedelta(hours=24)


def offer(user: User, maker: User | None) -> str:
    """The path of a new link. An earlier one stops working; the password works until this one is used."""
    if not user.is_active:
        raise BadInput(f"{user} is deactivated. An admin can activate the account under People.")
    token, fields = PasswordReset.new(VALID_FOR)
    PasswordReset.objects.update_or_create(fields | {"maker": maker}, user=user)
    return reverse("reset_password", args=[token])


@transaction.atomic
def use(reset: PasswordReset, user: User) -> bool:
    """Store the password that `user` has been given, unless the link has gone meanwhile."""
    if not reset.use():
        return False
    user.save(update_fields=["password"])  # every session is signed with it
    guessing.forgive(user)
    push.notify(push.user_topic(user.pk))
    return True
