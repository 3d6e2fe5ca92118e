"""Whose reel it is, and which of its clips they may still have."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import User
from library.access import visible_videos
from library.models import Video
from ranking.blind import unfinished
from reels.models import Reel


def own_reels(user: User) -> QuerySet[Reel]:
    """A reel shows its owner's taste, so nobody else opens it."""
    return Reel.objects.filter(owner=user).select_related("owner")


def own_reel(user: User, reel_id: UUID) -> Reel:
    return get_object_or_404(own_reels(user), pk=reel_id)


def usable_videos(user: User) -> QuerySet[Video]:
    """Which rallies a reel holds tells of their scores, so a video that its user is scoring is withheld."""
    videos = visible_videos(user).exclude(pk__in=unfinished(user)).exclude(analysis=None)
    return videos.select_related("analysis").defer("analysis__segments")
