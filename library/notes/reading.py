"""Lays what people have said of a video on its current rallies."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeAlias
from uuid import UUID

import numpy as np
from django.db.models import Count, Max
from numpy.typing import NDArray

from library.models import Analysis, Video
from library.models.notes import Note
from library.shelf.names import distinct, key, searchable
from reelrank.records import Floats

TOPIC = "notes"
"""Pushed at each new note, of any kind."""

Sides: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]
Mask: TypeAlias = NDArray[np.bool_]


class Rows(Protocol):
    """The rallies of one analysis."""

    @property
    def spans_s(self) -> Floats: ...

    def row_at(self, start_s: float, end_s: float) -> int | None: ...


class Remark(NamedTuple):
    id: UUID
    author_id: int
    tags: list[str]
    text: str
    shared: bool

    def says(self, words: list[str]) -> bool:
        text = searchable(" ".join([*self.tags, self.text]))
        return all(word in text for word in words)


class RallyNotes(NamedTuple):
    """All that one user may read of one rally."""

    sides: Sides
    winner: int
    """Side 1 or 2, or 0 where nobody has said."""

    remarks: list[Remark]

    @property
    def tags(self) -> list[str]:
        return distinct(tag for each in self.remarks for tag in each.tags)

    @property
    def texts(self) -> list[str]:
        return [each.text for each in self.remarks if each.text]

    @property
    def winners(self) -> tuple[str, ...]:
        return self.sides[self.winner - 1] if self.winner else ()


@dataclass(frozen=True, eq=False)
class VideoNotes:
    """By row of the video's analysis. Every viewer shares it, so it holds private remarks too."""

    lineups: list[Sides]
    lineup: NDArray[np.int_]
    """Which of those plays."""

    winner: NDArray[np.int8]
    remarks: dict[int, list[Remark]]

    def of(self, row: int, reader_id: int) -> RallyNotes:
        remarks = [each for each in self.remarks.get(row, ()) if _may_read(reader_id, each)]
        return RallyNotes(self.sides(row), int(self.winner[row]), remarks)

    def sides(self, row: int) -> Sides:
        return self.lineups[int(self.lineup[row])]

    def side_of(self, name: str) -> NDArray[np.int8]:
        """Where this player is in each rally: 1, 2, or 0 if not in it."""
        wanted = key(name)
        return np.array([each.get(wanted, 0) for each in self._places], np.int8)[self.lineup]

    def won_by(self, name: str) -> Mask:
        side = self.side_of(name)
        won: Mask = (side > 0) & (self.winner == side)
        return won

    def not_lost_by(self, name: str) -> Mask:
        """Where they play, and either won or nobody has said who did."""
        side = self.side_of(name)
        kept: Mask = (side > 0) & (self.winner != 3 - side)
        return kept

    def remarked(self, reader_id: int, wanted: Callable[[Remark], bool]) -> Mask:
        found = np.zeros(len(self.lineup), bool)
        for row, remarks in self.remarks.items():
            found[row] = any(_may_read(reader_id, each) and wanted(each) for each in remarks)
        return found

    def players_in(self, rows: NDArray[np.int_]) -> list[str]:
        playing = np.flatnonzero(np.bincount(self.lineup[rows])).tolist()
        return [name for at in playing for side in self.lineups[at] for name in side]

    @cached_property
    def players(self) -> list[str]:
        return self.players_in(np.arange(len(self.lineup)))

    def tags(self, reader_id: int) -> list[str]:
        readable = (each for row in self.remarks.values() for each in row if _may_read(reader_id, each))
        return [tag for each in readable for tag in each.tags]

    @cached_property
    def _places(self) -> list[dict[str, int]]:
        return [
            {key(name): number for number, side in enumerate(sides, 1) for name in side}
            for sides in self.lineups
        ]


_READ = ("kind", "client_id", "user", "start_s", "end_s", "value")
_read: dict[UUID, tuple[tuple[Any, ...], VideoNotes]] = {}
"""Each video's, with all that it depends on. Another process's notes show in that too."""


def notes_on(analyses: Mapping[Analysis, Rows]) -> dict[UUID, VideoNotes]:
    """By video. It takes three queries at most."""
    videos = Video.objects.filter(pk__in=[each.video_id for each in analyses])
    if len(analyses) > 100:
        videos = Video.objects.all()  # quicker than naming them
    players = dict(videos.values_list("id", "players"))
    counted = Note.objects.filter(video__in=videos).order_by().values_list("video")
    written = {video_id: stamp for video_id, *stamp in counted.annotate(Count("id"), Max("id"))}

    found, stale = {}, {}
    for analysis, rows in analyses.items():
        video_id = analysis.video_id
        stamp = analysis.revision, players.get(video_id, []), written.get(video_id)
        if (known := _read.get(video_id)) and known[0] == stamp:
            found[video_id] = known[1]
        else:
            stale[video_id] = stamp, rows

    lines = defaultdict(list)
    notes = Note.objects.filter(video__in=[each for each in stale if each in written])
    for video_id, *line in notes.values_list("video", *_READ):
        lines[video_id].append(line)
    for video_id, (stamp, rows) in stale.items():
        found[video_id] = _laid(lines[video_id], rows, stamp[1])
        _read[video_id] = stamp, found[video_id]
    return found


def notes_of(analysis: Analysis) -> VideoNotes:
    return notes_on({analysis: analysis})[analysis.video_id]


def _laid(lines: Sequence[Sequence[Any]], rows: Rows, players: list[str]) -> VideoNotes:
    middles_s = rows.spans_s.mean(axis=1)
    lineups, lineup = [_usual_sides(players)], np.zeros(len(middles_s), int)
    verdicts: dict[int, dict[str, Any]] = {}
    standing: dict[tuple[int, str], tuple[Remark, float, float]] = {}
    for kind, client_id, author_id, start_s, end_s, value in lines:
        if kind == Note.Kind.PLAYERS:
            lineup[(start_s <= middles_s) & (middles_s < end_s)] = len(lineups)
            lineups.append((tuple(value["sides"][0]), tuple(value["sides"][1])))
        elif kind == Note.Kind.REMARK:
            # Only those that its author had before them, so merged rallies and other tabs lose nothing.
            for replaced in value["replaces"]:
                standing.pop((author_id, replaced), None)
            remark = Remark(client_id, author_id, value["tags"], value["text"], value["shared"])
            standing[author_id, client_id.hex] = remark, start_s, end_s
        elif (row := rows.row_at(start_s, end_s)) is not None:
            verdicts[row] = value

    winner = np.zeros(len(middles_s), np.int8)
    for row, verdict in verdicts.items():
        winner[row] = _side_now(lineups[lineup[row]], **verdict)
    remarks = defaultdict(list)
    for remark, *span_s in standing.values():
        if (remark.tags or remark.text) and (row := rows.row_at(*span_s)) is not None:
            remarks[row].append(remark)
    return VideoNotes(lineups, lineup, winner, dict(remarks))


def _usual_sides(players: list[str]) -> Sides:
    """Of three players, or more than four, nothing says who is on court."""
    if len(players) not in (1, 2, 4):
        return (), ()
    half = (len(players) + 1) // 2
    return tuple(players[:half]), tuple(players[half:])


def _side_now(sides: Sides, side: int, names: list[str]) -> int:
    """A win follows its players if they have changed sides, and stays if their names were corrected."""
    won = {key(name) for name in names}
    holding = [number for number, own in enumerate(sides, 1) if won & {key(name) for name in own}]
    return holding[0] if len(holding) == 1 else side


def _may_read(reader_id: int, remark: Remark) -> bool:
    return remark.shared or remark.author_id == reader_id
