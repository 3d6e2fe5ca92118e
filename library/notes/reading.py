"""Lays what people have said of a video on its current rallies."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar
from uuid import UUID

import numpy as np
from django.db.models import Count, Max, TextField
from django.db.models.functions import Cast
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


@dataclass(frozen=True)
class Remark:
    id: UUID
    author_id: int
    tags: list[str]
    text: str
    shared: bool
    hidden: bool = False
    """It was shared, until someone who manages the video took it off."""

    def says(self, words: list[str]) -> bool:
        return all(word in self._searchable for word in words)

    @cached_property
    def _searchable(self) -> str:
        return searchable(" ".join([*self.tags, self.text]))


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
class Said:
    """Players and remarks, by row of the video's analysis. Viewers share it, so it holds private ones too."""

    lineups: list[Sides]
    lineup: NDArray[np.int_]
    """Which of those plays."""

    remarks: dict[int, list[Remark]]

    def sides(self, row: int) -> Sides:
        return self.lineups[int(self.lineup[row])]

    def side_of(self, name: str) -> NDArray[np.int8]:
        """Where this player is in each rally: 1, 2, or 0 if not in it."""
        wanted = key(name)
        return np.array([each.get(wanted, 0) for each in self._places], np.int8)[self.lineup]

    def remarked(self, reader_id: int, wanted: Callable[[Remark], bool]) -> Mask:
        found = np.zeros(len(self.lineup), bool)
        for row, remark in self._each:
            if _may_read(reader_id, remark) and wanted(remark):
                found[row] = True
        return found

    def players_in(self, rows: NDArray[np.int_]) -> list[str]:
        playing = np.flatnonzero(np.bincount(self.lineup[rows])).tolist()
        return [name for at in playing for side in self.lineups[at] for name in side]

    @cached_property
    def players(self) -> list[str]:
        return self.players_in(np.arange(len(self.lineup)))

    def tags(self, reader_id: int) -> list[str]:
        return [tag for _, each in self._each if _may_read(reader_id, each) for tag in each.tags]

    @cached_property
    def _each(self) -> list[tuple[int, Remark]]:
        return [(row, remark) for row, remarks in self.remarks.items() for remark in remarks]

    @cached_property
    def _places(self) -> list[dict[str, int]]:
        return [
            {key(name): number for number, side in enumerate(sides, 1) for name in side}
            for sides in self.lineups
        ]


@dataclass(frozen=True, eq=False)
class VideoNotes:
    """With the winners. There may be one for every rally of a library, so they are read only when needed."""

    said: Said
    winner: NDArray[np.int8]

    def of(self, row: int, reader_id: int) -> RallyNotes:
        remarks = [each for each in self.said.remarks.get(row, ()) if _may_read(reader_id, each)]
        return RallyNotes(self.said.sides(row), int(self.winner[row]), remarks)

    def won_by(self, name: str) -> Mask:
        side = self.said.side_of(name)
        won: Mask = (side > 0) & (self.winner == side)
        return won

    def not_lost_by(self, name: str) -> Mask:
        """Where they play, and either won or nobody has said who did."""
        side = self.said.side_of(name)
        kept: Mask = (side > 0) & (self.winner != 3 - side)
        return kept


_NAMED = 100
"""Of more videos than this, asking about all is quicker than naming them."""

Laid = TypeVar("Laid")
Lines: TypeAlias = Sequence[Sequence[Any]]


class _Reader(Generic[Laid]):
    """Keeps what some kinds of note come to in each video. Another process's notes are noticed too."""

    def __init__(self, kinds: Collection[str], *columns: str | Cast) -> None:
        self._kinds, self._columns = kinds, columns
        self._known: dict[UUID, tuple[object, Laid]] = {}

    def read(self, grounds: Mapping[UUID, object], lay: Callable[[UUID, Lines], Laid]) -> dict[UUID, Laid]:
        """`grounds` holds, by video, all that `lay` depends on besides the notes."""
        notes = Note.objects.filter(kind__in=self._kinds)
        counted = notes.filter(video__in=list(grounds)) if len(grounds) <= _NAMED else notes
        counts = counted.order_by().values_list("video").annotate(Count("id"), Max("id"))
        written = {video_id: stamp for video_id, *stamp in counts}

        found, stale = {}, {}
        for video_id, ground in grounds.items():
            stamp = ground, written.get(video_id)
            if (known := self._known.get(video_id)) and known[0] == stamp:
                found[video_id] = known[1]
            else:
                stale[video_id] = stamp

        # As text, since parsing the same id on every line takes longer than the query.
        lines, parsed = defaultdict(list), cache(UUID)
        fresh = notes.filter(video__in=stale.keys() & written.keys())
        for video, *line in fresh.values_list(Cast("video", TextField()), *self._columns):
            lines[parsed(video)].append(line)
        for video_id, stamp in stale.items():
            found[video_id] = lay(video_id, lines[video_id])
            self._known[video_id] = stamp, found[video_id]
        return found


_SAID = _Reader[Said](
    set(Note.Kind) - {Note.Kind.WINNER}, "kind", "client_id", "user", "start_s", "end_s", "value"
)
_WON = _Reader[VideoNotes]({Note.Kind.WINNER}, "start_s", "end_s", Cast("value", TextField()))


def said_on(analyses: Mapping[Analysis, Rows]) -> dict[UUID, Said]:
    """By video. It takes three queries at most."""
    rows = {each.video_id: own for each, own in analyses.items()}
    videos = Video.objects.filter(pk__in=list(rows)) if len(rows) <= _NAMED else Video.objects.all()
    players = defaultdict(list, videos.values_list("id", "players"))
    grounds = {each.video_id: (each.revision, players[each.video_id]) for each in analyses}
    return _SAID.read(grounds, lambda video_id, lines: _laid(lines, rows[video_id], players[video_id]))


def notes_on(analyses: Mapping[Analysis, Rows], said: Mapping[UUID, Said]) -> dict[UUID, VideoNotes]:
    """By video, given what `said_on` gave. It takes two queries at most."""
    rows = {each.video_id: own for each, own in analyses.items()}
    grounds = {video_id: said[video_id] for video_id in rows}
    return _WON.read(grounds, lambda video_id, lines: _decided(lines, rows[video_id], said[video_id]))


def notes_of(analysis: Analysis) -> VideoNotes:
    alone = {analysis: analysis}
    return notes_on(alone, said_on(alone))[analysis.video_id]


def _laid(lines: Lines, rows: Rows, players: list[str]) -> Said:
    middles_s = rows.spans_s.mean(axis=1)
    lineups, lineup = [_usual_sides(players)], np.zeros(len(middles_s), int)
    standing: dict[tuple[int, str], tuple[Remark, float, float]] = {}
    hidden = set()
    for kind, client_id, author_id, start_s, end_s, value in lines:
        if kind == Note.Kind.PLAYERS:
            lineup[(start_s <= middles_s) & (middles_s < end_s)] = len(lineups)
            lineups.append((tuple(value["sides"][0]), tuple(value["sides"][1])))
        elif kind == Note.Kind.HIDE:
            hidden.add(value["remark"])
        else:
            # Only those that its author had before them, so merged rallies and other tabs lose nothing.
            for replaced in value["replaces"]:
                standing.pop((author_id, replaced), None)
            remark = Remark(client_id, author_id, value["tags"], value["text"], value["shared"])
            standing[author_id, client_id.hex] = remark, start_s, end_s

    remarks = defaultdict(list)
    for remark, *span_s in standing.values():
        if (remark.tags or remark.text) and (row := rows.row_at(*span_s)) is not None:
            taken_off = remark.shared and remark.id.hex in hidden
            remarks[row].append(replace(remark, shared=False, hidden=True) if taken_off else remark)
    return Said(lineups, lineup, dict(remarks))


def _decided(lines: Lines, rows: Rows, said: Said) -> VideoNotes:
    verdicts = {rows.row_at(start_s, end_s): verdict for start_s, end_s, verdict in lines}
    # A match has few different verdicts, and each is read once.
    side = cache(lambda lineup, verdict: _side_now(said.lineups[lineup], **json.loads(verdict)))
    sides = [side(at, verdicts[row]) if row in verdicts else 0 for row, at in enumerate(said.lineup.tolist())]
    return VideoNotes(said, np.array(sides, np.int8))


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
