"""`reelrank password`: a way back in for someone whom no admin can help."""

import click
from django.conf import settings

from accounts import names, resets
from accounts.addresses import own_address
from accounts.models import Role, User
from reelrank.errors import BadInput


def password(name: str) -> None:
    if not (user := names.user_named(name)):
        admins = User.objects.filter(role=Role.ADMIN, is_active=True).order_by("username")
        known = f"The admins are: {', '.join(map(str, admins))}." if admins else "There is no admin yet."
        raise BadInput(f"No account is named {name!r}. {known}")
    path = resets.offer(user, None)
    click.echo(f"While the server runs, this link lets {user} choose a new password.", err=True)
    click.echo("It works once, within 24 hours:", err=True)
    click.echo(own_address(settings.PORT) + path)
