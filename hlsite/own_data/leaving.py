"""Deleting an account. All that is only its user's goes, and nothing of anyone else's."""

from typing import Any
from uuid import UUID

from axes.models import AccessLog
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import SET_NULL, Q, QuerySet

from accounts import guessing, names, people, push
from accounts.models import User
from feedback.models import Entry
from feedback.studies.models import StudyVideo
from hlsite.own_data.holdings import HOLDINGS, Holding
from library.models import Collection, Edit, SourceFile, Upload, Video
from library.models.edits import Segmentation
from library.models.folders import Folder
from library.models.notes import Note
from library.notes import reading
from library.shelf import bin
from ranking.models import Cut, Label
from reels.models import Reel


def own_videos(user: User) -> QuerySet[Video]:
    return Video.with_binned.filter(collection__owner=user)


def handed_over(user: User) -> QuerySet[Video]:
    """Their videos that pass to the admins: those that others have worked on, or that others brought."""
    rows = (
        Entry.objects.filter(kind=Entry.Kind.MARK),
        Edit.objects,
        Segmentation.objects,
        Note.objects,
        Cut.objects,
    )
    uses: list[Any] = [each.exclude(user=user).values("video") for each in rows]
    uses.append(Label.objects.exclude(user=user, guest="").values("video"))
    uses.append(StudyVideo.objects.values("video"))
    foreign = Q(uploader__isnull=False) & ~Q(uploader=user) | ~Q(location__startswith="videos/")
    uses.append(SourceFile.objects.filter(foreign).values("video"))
    own = set(own_videos(user).values_list("id", flat=True))
    reels = Reel.objects.exclude(owner=user).only("rows") if own else ()
    used = Q(pk__in=own & {UUID(clip.video) for reel in reels for clip in reel.clips})
    for videos in uses:
        used |= Q(pk__in=videos)
    return own_videos(user).filter(used, binned=None)


@transaction.atomic
def delete_account(user: User) -> None:
    """Raises `BadInput` for the last admin."""
    user.refresh_from_db()
    people.keep_an_admin(user)
    bin.destroy(list(own_videos(user).exclude(pk__in=handed_over(user))))
    stayed = [_clear(each, user) for each in HOLDINGS if not each.handled]
    _hand_over_collections(user)
    guessing.forgive(user)
    AccessLog.objects.filter(username=user.username).delete()
    LogEntry.objects.filter(content_type__model="user", object_id=str(user.pk)).delete()
    if any(stayed):
        nobody = User(pk=user.pk, username=f"{names.FORMER}{user.pk}", is_active=False)
        nobody.set_unusable_password()
        while User.objects.filter(username__iexact=nobody.username).exclude(pk=user.pk).exists():
            nobody.username += "-"
        nobody.save()
    else:
        User.objects.filter(pk=user.pk).delete()
    push.notify(push.ACCESS, push.TRAINING, reading.TOPIC)


def _clear(holding: Holding, user: User) -> bool:
    """Whether any of its rows stay."""
    rows, key = holding.rows(user), holding.key.partition("__")[0]
    if getattr(holding.model._meta.get_field(key).remote_field, "on_delete", None) is SET_NULL:
        rows.update(**{key: None})
    else:
        (rows.exclude(holding.stays()) if holding.stays else rows).delete()
    return rows.exists()


def _hand_over_collections(user: User) -> None:
    """Whoever saw one goes on seeing it."""
    own = Collection.objects.filter(owner=user)
    holders: list[Any] = [Video.with_binned, Folder.objects, Upload.objects]
    for rows in holders:
        own.filter(pk__in=rows.values("collection")).update(owner=None)
    own.delete()
