"""Who may do what."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from accounts.models import User


class SignedInRequest(HttpRequest):
    """What every view gets, unless it is marked `login_not_required`."""

    user: User


def require_admin(user: User) -> None:
    if not user.is_admin:
        raise PermissionDenied("Only an admin can do this.")


def require_rater(user: User) -> None:
    if not user.may_score:
        raise PermissionDenied("Only raters and admins can score rallies.")
