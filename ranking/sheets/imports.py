"""Holding an upload, writing its plan, and taking that back."""

from datetime import timedelta
from uuid import UUID, uuid4, uuid5

from django.db import transaction
from django.utils import timezone

from accounts import push
from accounts.models import User
from library.models import Segmentation, Video
from library.own_spans import set_spans
from ranking.desk.sittings import finish_complete
from ranking.models import Label, LabelFile, Sitting
from ranking.sheets.plan import Plan
from ranking.sheets.reading import Contents, Record

_HELD_FOR = timedelta(days=1)


def hold(user: User, name: str, contents: Contents) -> LabelFile:
    LabelFile.objects.filter(imported=None, created__lt=timezone.now() - _HELD_FOR).delete()
    return LabelFile.objects.create(user=user, name=name, contents=contents)


def held(file: LabelFile) -> Contents:
    assert file.contents is not None
    records, notes, commas = file.contents
    return Contents([Record(*each) for each in records], notes, commas)


def carry_out(file: LabelFile, plan: Plan) -> None:
    """All or nothing, and nothing if this file was imported before."""
    labels = [
        Label(
            user_id=file.user_id if isinstance(row.rater, str) else row.rater,
            guest=row.rater if isinstance(row.rater, str) else "",
            client_id=uuid4(),
            batch=file.id,
            video_id=row.video.id,
            start_s=row.start_s,
            end_s=row.end_s,
            **row.word._asdict(),
        )
        for row in plan.to_write
        if row.word
    ]
    segmented = [each for each in plan.videos if each.spans]
    done = {"imported": timezone.now(), "contents": None, "labels": len(labels), "segmented": len(segmented)}
    with transaction.atomic():
        if not LabelFile.objects.filter(pk=file.pk, imported=None).update(**done):
            return
        Label.objects.bulk_create(labels)
        for each in segmented:
            set_spans(file.user, _spans_id(file.id, each.video.id), each.video, each.spans)
        _end_sittings(file, {label.video_id for label in labels if not label.guest})
        push.notify(push.TRAINING)


def _end_sittings(file: LabelFile, video_ids: set[UUID]) -> None:
    """A rater whose every label has now arrived is not asked for them again."""
    sittings = Sitting.objects.filter(video__in=video_ids)
    before = dict(sittings.values_list("id", "done"))
    for video_id in video_ids:
        finish_complete(video_id)
    ended = [each for each in sittings.filter(done=True).values_list("id", flat=True) if not before.get(each)]
    LabelFile.objects.filter(pk=file.pk).update(finished={each: each in before for each in ended})


@transaction.atomic
def undo(file: LabelFile, user: User) -> None:
    """Earlier labels speak again. Earlier segments return, unless others have been set since."""
    if not LabelFile.objects.filter(pk=file.pk, undone=None).update(undone=timezone.now()):
        return
    video_ids = Label.objects.filter(batch=file.id).order_by().values_list("video", flat=True).distinct()
    columns = {"user": user, "kind": Label.Kind.UNDO, "undoes": file.id, "start_s": 0, "end_s": 0}
    Label.objects.bulk_create(Label(client_id=uuid4(), video_id=each, **columns) for each in video_ids)
    for video in Video.objects.filter(segmentations__user=file.user_id).distinct():
        _restore_segments(video, file, user)
    _reopen_sittings(file)
    push.notify(push.TRAINING)


def _reopen_sittings(file: LabelFile) -> None:
    sittings = Sitting.objects.filter(pk__in=list(file.finished))
    ended = list(sittings.values_list("user", "video"))
    sittings.update(done=False)
    sittings.exclude(pk__in=[each for each, begun in file.finished.items() if begun]).delete()
    for video_id in {video_id for _, video_id in ended}:
        finish_complete(video_id)
    push.notify(*{push.user_topic(user_id) for user_id, _ in ended})


def _restore_segments(video: Video, file: LabelFile, user: User) -> None:
    """The rows of undone imports, and the rows that undid them, are passed over."""
    undone = LabelFile.objects.exclude(undone=None).exclude(pk=file.pk).values_list("id", flat=True)
    own = _spans_id(file.id, video.id)
    void = {_spans_id(each, video.id) for each in undone}
    void |= {_undo_id(each) for each in void}
    rows = Segmentation.objects.filter(video=video).order_by("-id")
    standing = [row for row in rows if row.client_id not in void]
    if standing and standing[0].client_id == own:
        set_spans(user, _undo_id(own), video, standing[1].spans_s if standing[1:] else None)


def _spans_id(file_id: UUID, video_id: UUID) -> UUID:
    return uuid5(file_id, str(video_id))


def _undo_id(spans_id: UUID) -> UUID:
    return uuid5(spans_id, "undo")
