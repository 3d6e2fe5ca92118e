"""What one line of a log refers to: its place, its videos and its rallies."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from feedback.log import Line
from feedback.models import Entry
from feedback.sessions import Place, on_match
from ranking.snapshot import Rally, Snapshot


def named_in(line: Line, names: Iterable[str]) -> dict[str, Any]:
    """Those of these settings that the line changes."""
    return {name: line.value[name] for name in names if name in line.value}


def place_of(line: Line) -> Place:
    if line.scope != Entry.Scope.MATCH:
        return Place(line.scope)
    return on_match(line.video_id or UUID(line.value["video"]))


def videos_of(line: Line) -> set[UUID]:
    """Those whose analyses the line's meaning depends on."""
    if line.video_id:
        return {line.video_id}
    if line.kind != Entry.Kind.ROUND:
        return set()
    return {UUID(video_id) for video_id, _, _ in line.value["passing"] + line.value["next_best"]}


def rallies_at(line: Line, spans: Iterable[Any], library: Snapshot) -> list[Rally]:
    """The rallies that a round's spans fall on. A span that falls on none, or on one left out, waits."""
    found, own = [], library.video(line.video_id) if line.video_id else None
    for *named, start_s, end_s in spans:
        video = library.video(UUID(named[0])) if named else own
        if video and (row := video.row_at(start_s, end_s)) is not None and video.indices[row] is not None:
            found.append((video.analysis.video_id, row))
    return list(dict.fromkeys(found))


def on_removed_videos(line: Line, library: Snapshot) -> tuple[int, int]:
    """How many rallies of a round's RA were on such videos, and how many of those satisfied."""
    if line.video_id:
        return 0, 0
    gone = [video_id for video_id, _, _ in line.value["passing"] if not library.video(UUID(video_id))]
    return len(gone), sum(line.value.get("satisfied", {}).get(video_id, 0) for video_id in set(gone))
