"""Entering labels, and when a rater's work on a video begins and ends."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import receiver

from accounts import push
from accounts.models import User
from library.access import visible_videos
from library.edits import rallies_changed
from library.models import Analysis, Video
from library.player import analysis_of
from library.prepared import prepared
from ranking.blind import unfinished
from ranking.labels import Ratings, Said, standing
from ranking.models import Closed, Label, Sitting
from reelrank.errors import BadInput


def own_labels(user_id: int, video_id: UUID) -> list[Said]:
    return standing(Label.objects.filter(user=user_id, guest="", video=video_id))[video_id]


@transaction.atomic
def enter(user: User, video: Video, client_id: UUID, **columns: Any) -> None:
    """The first label begins a sitting, and the one that leaves no rally waiting ends it."""
    if Label.objects.filter(user=user, client_id=client_id).exists():
        return
    analysis = analysis_of(video)
    was_complete = analysis and columns["kind"] == Label.Kind.UNDO and _progress(user.pk, analysis)[1]
    Label.objects.create(user=user, video=video, client_id=client_id, **columns)
    push.notify(push.TRAINING, push.user_topic(user.pk))
    if not analysis:
        return
    begun, complete = _progress(user.pk, analysis)
    sitting = Sitting.objects.filter(user=user, video=video)
    if was_complete and not complete:
        sitting.update(done=False)
    if complete:
        finish(user.pk, [video.id])
    elif begun:
        Sitting.objects.get_or_create(user=user, video=video)
    else:  # a stray key, taken back, must not hide the ranking from an admin
        sitting.filter(done=False).delete()


def undo(user: User, video: Video, client_id: UUID, undoes: UUID) -> None:
    """Raises `BadInput`."""
    made = video.labels.filter(user=user, batch=None).exclude(kind=Label.Kind.UNDO)
    if not (span := made.filter(client_id=undoes).values("start_s", "end_s").first()):
        raise BadInput("You have no such label on this video to undo.")
    enter(user, video, client_id, kind=Label.Kind.UNDO, undoes=undoes, **span)


def finish(user_id: int, video_ids: Iterable[UUID]) -> None:
    Sitting.objects.bulk_create(
        (Sitting(user_id=user_id, video_id=each, done=True) for each in video_ids),
        update_conflicts=True,
        update_fields=["done"],
        unique_fields=["user", "video"],
    )
    push.notify(push.TRAINING, push.user_topic(user_id))


def finish_complete(video_id: UUID) -> None:
    """End the work of whoever has no rally of this video left, after an edit or an import."""
    done = Sitting.objects.filter(video=video_id, done=True).values("user")
    labels = Label.objects.filter(video=video_id, guest="").exclude(user__in=done).order_by()
    raters = list(labels.values_list("user", flat=True).distinct())
    if raters and (analysis := Analysis.objects.filter(video=video_id).first()):
        for user_id in raters:
            if _progress(user_id, analysis)[1]:
                finish(user_id, [video_id])


@receiver(rallies_changed)
def _after_edit(video_id: UUID, **signal: Any) -> list[str]:
    finish_complete(video_id)
    return []


@transaction.atomic
def set_closed(videos: QuerySet[Video], closed: bool) -> None:
    if closed:
        rows = (Closed(video_id=each) for each in videos.values_list("id", flat=True))
        Closed.objects.bulk_create(rows, ignore_conflicts=True)
    else:
        Closed.objects.filter(video__in=videos).delete()
    push.notify(push.ACCESS)


def scorable(user: User) -> QuerySet[Video]:
    return visible_videos(user).filter(analysis__count__gt=0)


def waiting_ids(user: User) -> list[UUID]:
    """The videos that wait for this user's scores: those begun first, and then the oldest."""
    return [UUID(str(each)) for each in _waiting(user.pk, user.role)] if user.may_score else []


def next_video(user: User, after: Video) -> Video | None:
    """One that waits, or for an admin any other that they have not finished."""
    others = scorable(user).exclude(pk=after.pk)
    if waiting := [each for each in waiting_ids(user) if each != after.pk]:
        return others.filter(pk=waiting[0]).first()
    begun = Sitting.objects.filter(user=user).values("video")
    return others.exclude(pk__in=begun).order_by("created").first() if user.is_admin else None


@prepared
def _waiting(user_id: int, role: str) -> QuerySet[Video, Any]:
    user = User(pk=user_id, role=role)
    begun = Exists(Sitting.objects.filter(user=user_id, video=OuterRef("pk")))
    return scorable(user).filter(pk__in=unfinished(user)).order_by(begun.desc(), "created").values_list("id")


def _progress(user_id: int, analysis: Analysis) -> tuple[bool, bool]:
    """Whether they have said anything, and whether they have judged every rally."""
    ratings = Ratings.of(analysis, own_labels(user_id, analysis.video_id))
    return bool(ratings.words), 0 < analysis.count == ratings.judged(user_id)
