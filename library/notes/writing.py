"""Appending a note. Anyone who sees a video remarks on it; all else is its managers' to say."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError

from accounts import push
from accounts.models import User
from library.access import manages
from library.models import Analysis, Video
from library.models.notes import Note
from library.notes.reading import TOPIC, notes_of
from library.player import analysis_of
from reelrank.timecode import timecode


def append(
    user: User, video: Video, kind: str, client_id: UUID, start_s: float, end_s: float, value: dict[str, Any]
) -> None:
    """On a video that the user sees. Nothing happens if they have sent this id before."""
    if kind != Note.Kind.REMARK and not manages(user, video.collection):
        deed = "hide someone's note" if kind == Note.Kind.HIDE else "say who played and who won"
        raise PermissionDenied(f"Only the video's owner, or an admin, can {deed}.")
    if not (analysis := analysis_of(video)):
        raise ValidationError("This video is not analysed yet.")
    if start_s >= analysis.duration_s:
        raise ValidationError(
            f"The span must start before the video ends, at {timecode(analysis.duration_s)}."
        )
    end_s = min(end_s, analysis.duration_s)
    if kind == Note.Kind.WINNER:
        value = value | {"names": _on_side(analysis, start_s, end_s, value["side"])}
    elif kind == Note.Kind.PLAYERS:
        start_s, end_s = _with_pauses(analysis, start_s, end_s)
    note = Note(
        user=user, client_id=client_id, video=video, kind=kind, start_s=start_s, end_s=end_s, value=value
    )
    Note.objects.bulk_create([note], ignore_conflicts=True)
    push.notify(TOPIC)


def _on_side(analysis: Analysis, start_s: float, end_s: float, side: int) -> list[str]:
    if not side or (row := analysis.row_at(start_s, end_s)) is None:
        return []
    return list(notes_of(analysis).said.sides(row)[side - 1])


def _with_pauses(analysis: Analysis, start_s: float, end_s: float) -> tuple[float, float]:
    """The stretch's rallies, and half the pause on either side, which no trim takes their middles out of."""
    spans_s = analysis.spans_s
    first, end = spans_s.mean(axis=1).searchsorted([start_s, end_s])
    if first == end:
        return start_s, end_s
    borders_s = [0.0, *((spans_s[:-1, 1] + spans_s[1:, 0]) / 2).tolist(), analysis.duration_s]
    return borders_s[first], borders_s[end]
