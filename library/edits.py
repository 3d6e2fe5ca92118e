"""Leaving stretches out and restoring them. It works on what is stored, and decodes nothing."""

import uuid
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from accounts import push
from accounts.models import User
from library.models import Analysis, Edit, Video
from library.stretches import Stretch, left_out

rallies_changed = Signal()
"""Sent with `video_id` after the commit of a new analysis, or of an edit that changes one.

A receiver returns the topics that this bears on, and all are pushed together.
"""


def standing(analysis: Analysis) -> list[Edit]:
    """The edits that count, oldest first."""
    made = list(Edit.objects.filter(video=analysis.video_id))
    undone = {edit.undoes for edit in made}
    return [edit for edit in made if edit.kind != Edit.Kind.UNDO and edit.client_id not in undone]


@transaction.atomic
def append(user: User, client_id: UUID, video: Video, **columns: Any) -> None:
    Edit.objects.get_or_create({"video": video, **columns}, user=user, client_id=client_id)
    analysis = Analysis.objects.get(video=video)
    if (stretches := _stretches(analysis)) != analysis.stretches:
        _save(analysis, stretches, update_fields=["left_out", "revision", "count"])
    else:
        push.notify(push.video_topic(video.id))  # its page offers to undo the latest edit


@transaction.atomic
def replace_analysis(analysis: Analysis) -> None:
    """Put a new analysis in place of its video's old one, under the edits made so far."""
    Analysis.objects.filter(video=analysis.video).delete()
    _save(analysis, _stretches(analysis))


def _stretches(analysis: Analysis) -> list[Stretch]:
    edits = [
        (edit.start_s, min(edit.end_s, analysis.duration_s), edit.kind == Edit.Kind.EXCLUDE)
        for edit in standing(analysis)
        if edit.start_s < analysis.duration_s
    ]
    return left_out((Stretch(*each) for each in analysis.breaks), edits)


def _save(analysis: Analysis, stretches: list[Stretch], update_fields: list[str] | None = None) -> None:
    analysis.left_out, analysis.revision = stretches, uuid.uuid4()
    analysis.count = len(analysis.kept)
    analysis.save(update_fields=update_fields)
    transaction.on_commit(lambda: _announce(analysis.video_id), robust=True)


def _announce(video_id: UUID) -> None:
    answers: Any = rallies_changed.send(Analysis, video_id=video_id)
    others = [topic for _, topics in answers for topic in topics]
    push.notify(push.video_topic(video_id), push.LIBRARY, push.TRAINING, *others)
