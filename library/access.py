"""The one rule on who sees a video, for pages, media and pushes."""

from functools import lru_cache
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.models import User
from library.models import Collection, Job, Video
from library.prepared import prepared


def visible_videos(user: User) -> QuerySet[Video]:
    if user.is_admin:
        return Video.objects.all()
    collections = Collection.objects.filter(
        Q(owner=user)
        | Q(audience=Collection.Audience.MEMBERS)
        | Q(audience=Collection.Audience.SHARED, shared_with=user)
    )
    return Video.objects.filter(collection__in=collections)


def video_to_see(user: User, video_id: UUID) -> Video:
    """A video that the user may not see is as absent as one that does not exist."""
    videos = visible_videos(user).select_related("collection", "analysis").defer("analysis__segments")
    return get_object_or_404(videos, pk=video_id)


def is_analysed(user: User, video_id: UUID) -> bool:
    """Checks as `video_to_see` does, and loads nothing."""
    if not (found := _analysis_ids(user.pk, user.role, video_id)):
        raise Http404
    return found[0] is not None


def playable_video_ids(user: User) -> frozenset[UUID]:
    """For lists across the library, which leave out a video while its playback copy is missing."""
    return _parsed(_playable_ids(user.pk, user.role))


@prepared
def _analysis_ids(user_id: int, role: str, video_id: UUID) -> QuerySet[Video, Any]:
    return visible_videos(User(pk=user_id, role=role)).filter(pk=video_id).values_list("analysis")


@prepared
def _playable_ids(user_id: int, role: str) -> QuerySet[Video, Any]:
    converting = Job.objects.filter(kind="convert").values("video")
    return visible_videos(User(pk=user_id, role=role)).exclude(pk__in=converting).values_list("id")


@lru_cache(maxsize=32)
def _parsed(ids: tuple[Any, ...]) -> frozenset[UUID]:
    return frozenset(UUID(str(each)) for each in ids)


def manages(user: User, collection: Collection) -> bool:
    return user.is_admin or collection.owner_id == user.pk


def video_to_manage(user: User, video_id: UUID) -> Video:
    video = video_to_see(user, video_id)
    if not manages(user, video.collection):
        raise PermissionDenied("Only the owner of this video's collection, or an admin, can change it.")
    return video


def own_collections(user: User) -> QuerySet[Collection]:
    """Where this user may put videos, and whose audience they set."""
    return Collection.objects.filter(Q(owner=user) | Q(owner=None) if user.is_admin else Q(owner=user))
