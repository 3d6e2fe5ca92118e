"""The one rule on who sees a video, for pages, media and pushes."""

from collections.abc import Set
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.models import User
from library.models import Analysis, Collection, Video
from library.prepared import prepared
from reelrank.errors import BadInput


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
    if video_id not in visible_video_ids(user):
        raise Http404
    return bool(_analysis_ids(video_id))


def visible_video_ids(user: User) -> frozenset[UUID]:
    """Of `visible_videos`, quick enough for every mark."""
    return _parsed(_visible_ids(user.pk, user.role))


@prepared
def _analysis_ids(video_id: UUID) -> QuerySet[Analysis, Any]:
    return Analysis.objects.filter(video=video_id).values_list("video")


@prepared
def _visible_ids(user_id: int, role: str) -> QuerySet[Video, Any]:
    return visible_videos(User(pk=user_id, role=role)).values_list("id")


@lru_cache(maxsize=32)
def _parsed(ids: tuple[str, ...]) -> frozenset[UUID]:
    return frozenset(map(UUID, ids))


def manages(user: User, collection: Collection) -> bool:
    return user.is_admin or collection.owner_id == user.pk


def video_to_manage(user: User, video_id: UUID) -> Video:
    video = video_to_see(user, video_id)
    if not manages(user, video.collection):
        raise PermissionDenied("Only the owner of this video's collection, or an admin, can change it.")
    return video


def videos_to_manage(user: User, video_ids: Set[UUID]) -> list[Video]:
    """All of them, locked for the caller's transaction, or else `BadInput`."""
    videos = _all_of(visible_videos(user), video_ids, "library")
    if foreign := [each for each in videos if not manages(user, each.collection)]:
        more = f" and {len(foreign) - 1} more" if foreign[1:] else ""
        raise BadInput(f"Nothing was changed. Only its owner or an admin can change “{foreign[0]}”{more}.")
    return videos


def managed_videos(user: User) -> QuerySet[Video]:
    return Video.objects.all() if user.is_admin else Video.objects.filter(collection__owner=user)


def shareable_videos(user: User) -> QuerySet[Video]:
    """Those that this user may show clips of to people with no account."""
    return visible_videos(user).filter(Q(pk__in=managed_videos(user)) | Q(collection__viewers_share=True))


def binned_videos(user: User) -> QuerySet[Video]:
    """Only those who manage a video see it in the bin."""
    binned = Video.with_binned.exclude(binned=None)
    return binned if user.is_admin else binned.filter(collection__owner=user)


def binned_to_manage(user: User, video_ids: Set[UUID]) -> list[Video]:
    """As `videos_to_manage`, from the bin."""
    return _all_of(binned_videos(user), video_ids, "bin")


def _all_of(videos: QuerySet[Video], video_ids: Set[UUID], place: str) -> list[Video]:
    locked = videos.select_related("collection").select_for_update(of=["self"])
    found = sorted(locked.in_bulk(video_ids).values(), key=lambda video: video.created)
    if gone := len(video_ids) - len(found):
        which = "It is" if len(video_ids) == 1 else f"{gone} of them {'is' if gone == 1 else 'are'}"
        raise BadInput(f"Nothing was changed. {which} no longer in the {place}.")
    return found


def own_collections(user: User) -> QuerySet[Collection]:
    """Where this user may put videos, and whose audience they set."""
    return Collection.objects.filter(Q(owner=user) | Q(owner=None) if user.is_admin else Q(owner=user))
