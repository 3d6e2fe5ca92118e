"""The one rule on whose eyes a video's scores are kept from, so that they sway no rater."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from accounts.models import Role, User
from library.models import Video
from library.prepared import prepared
from ranking.models import Sitting


class Unfinished(ValidationError):
    """A ranking was asked for that its user may not see yet."""

    def __init__(self) -> None:
        super().__init__("This video's ranking is hidden until you finish scoring it.")


def unfinished(user: User) -> QuerySet[Video]:
    """The videos of which this user may see no score: a model's, another rater's, or an order by either.

    A rater is asked to score every video, unless it is their own or an admin has closed it. An admin
    is a rater of those that they have begun.
    """
    if not user.may_score:
        return Video.objects.none()
    sittings = Sitting.objects.filter(user=user.pk)
    waiting = Q(pk__in=sittings.filter(done=False).values("video"))
    if user.role == Role.RATER:
        waiting |= Q(closed=None) & ~Q(collection__owner=user.pk) & ~Q(pk__in=sittings.values("video"))
    return Video.objects.filter(waiting)


def unfinished_ids(user: User) -> frozenset[UUID]:
    """The same, quick enough for every mark."""
    return frozenset(map(UUID, _ids(user.pk, user.role))) if user.may_score else frozenset()


@prepared
def _ids(user_id: int, role: str) -> QuerySet[Video, Any]:
    return unfinished(User(pk=user_id, role=role)).values_list("id")
