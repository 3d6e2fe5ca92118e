"""Appending edits, and laying them over a video's analysis. It decodes nothing."""

import uuid
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from accounts import push
from accounts.models import User
from library.jobs import queue
from library.models import Analysis, Edit, Video
from library.models.analyses import Detection
from library.stretches import Stretch, left_out
from reelrank.errors import BadInput
from reelrank.timecode import timecode

MEASURE = "measure"
"""The job that brings an analysis up to the corrections. Its subject is the video's id."""

rows_carried = Signal()
"""Sent just before a corrected analysis, `new`, takes the place of `old`, in the same transaction.

`rows` gives, for each row of `new`, the row of `old` with the same span, or None. Both folders exist.
"""

rallies_changed = Signal()
"""Sent with `video_id` after the commit of a new analysis, or of an edit that changes one.

A receiver returns the topics that this bears on, and all are pushed together.
"""


def standing(analysis: Analysis) -> list[Edit]:
    """The edits that count, oldest first."""
    return standing_among(list(Edit.objects.filter(video=analysis.video_id)))


def standing_among(made: list[Edit]) -> list[Edit]:
    undone = {edit.undoes for edit in made}
    return [edit for edit in made if edit.kind != Edit.Kind.UNDO and edit.client_id not in undone]


def corrections_among(made: list[Edit]) -> list[Edit]:
    """Those that stand."""
    return [edit for edit in standing_among(made) if edit.spans_s]


def is_behind(analysis: Analysis, made: list[Edit]) -> bool:
    """Whether a correction, or the undoing of one, waits to be measured."""
    return bool(analysis.corrections != [edit.id for edit in corrections_among(made)])


def hold(video_id: UUID) -> None:
    """Until the transaction ends, nobody else edits this video or replaces its analysis."""
    Video.with_binned.select_for_update().filter(pk=video_id).values_list("pk").first()


@transaction.atomic
def append(user: User, client_id: UUID, video: Video, **columns: Any) -> None:
    hold(video.id)
    Edit.objects.get_or_create({"video": video, **columns}, user=user, client_id=client_id)
    analysis = Analysis.objects.get(video=video)
    if (stretches := _follow_edits(analysis)) != analysis.stretches:
        _save(analysis, stretches, update_fields=["left_out", "revision", "count"])
    else:
        push.notify(push.video_topic(video.id))  # its page offers to undo the latest edit


def enter_stretch(
    user: User, analysis: Analysis, client_id: UUID, kind: str, start_s: float, end_s: float
) -> None:
    """Leave it out, or restore it. Raises `BadInput`."""
    if start_s >= analysis.duration_s:
        raise BadInput(f"The stretch must start before the video ends, at {timecode(analysis.duration_s)}.")
    append(user, client_id, analysis.video, kind=kind, start_s=start_s, end_s=min(end_s, analysis.duration_s))


def undo(user: User, video: Video, client_id: UUID, undoes: UUID) -> None:
    """Raises `BadInput`."""
    made = video.edits.exclude(kind=Edit.Kind.UNDO).filter(client_id=undoes)
    if not (span := made.values("start_s", "end_s").first()):
        raise BadInput("This video has no such edit to undo.")
    append(user, client_id, video, kind=Edit.Kind.UNDO, undoes=undoes, **span)


@transaction.atomic
def replace_analysis(analysis: Analysis, detection: Detection | None = None) -> None:
    """Put a new analysis in place of its video's old one, under the edits made so far.

    A corrected one comes with the `detection` that it was made from.
    """
    hold(analysis.video_id)
    Analysis.objects.filter(video=analysis.video).delete()
    Detection.objects.filter(video=analysis.video).delete()
    if detection:
        detection.save(force_insert=True)
    analysis.redrawn = [
        (edit.start_s, edit.end_s, edit.spans_s if edit.id in analysis.corrections else [])
        for edit in Edit.objects.filter(video=analysis.video)
        if edit.spans_s
    ]
    _save(analysis, _follow_edits(analysis))


def stretches_under(analysis: Analysis, edits: Iterable[Edit]) -> list[Stretch]:
    """What is left out. A rally that someone has drawn counts, wherever it lies."""

    def steps() -> Iterator[tuple[float, float, bool]]:
        for edit in edits:
            for start_s, end_s in edit.spans_s or [(edit.start_s, edit.end_s)]:
                if start_s < analysis.duration_s:
                    yield start_s, min(end_s, analysis.duration_s), edit.kind == Edit.Kind.EXCLUDE

    return left_out((Stretch(*each) for each in analysis.breaks), steps())


def _follow_edits(analysis: Analysis) -> list[Stretch]:
    """Queue what must be measured, and give the stretches that go with the segments as they are."""
    made = list(Edit.objects.filter(video=analysis.video_id))
    if is_behind(analysis, made):
        queue.add(MEASURE, subject=str(analysis.video_id))
    counting = {edit.id for edit in standing_among(made) if not edit.spans_s} | set(analysis.corrections)
    return stretches_under(analysis, (edit for edit in made if edit.id in counting))


def _save(analysis: Analysis, stretches: list[Stretch], update_fields: list[str] | None = None) -> None:
    analysis.left_out, analysis.revision = stretches, uuid.uuid4()
    analysis.count = len(analysis.kept)
    analysis.save(update_fields=update_fields)
    transaction.on_commit(lambda: _announce(analysis.video_id), robust=True)


def _announce(video_id: UUID) -> None:
    answers: Any = rallies_changed.send(Analysis, video_id=video_id)
    others = [topic for _, topics in answers for topic in topics]
    push.notify(push.video_topic(video_id), push.LIBRARY, push.TRAINING, *others)
