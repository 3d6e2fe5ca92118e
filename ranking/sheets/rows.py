"""From a file's cells to labels on this library's videos, or to what is wrong with each line."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

from accounts.models import User
from library.models import Video
from ranking.labels import Rater
from ranking.sheets import values
from ranking.sheets.names import Raters, Videos
from ranking.sheets.quoting import quoted, text_of
from ranking.sheets.reading import Contents, Record
from ranking.sheets.values import Word
from reelrank.errors import BadInput
from reelrank.given_spans import OVERRUN_S
from reelrank.timecode import timecode

CLOCKS = {"hours": "2 h 3 min", "minutes": "2 min 3 s"}
"""The readings of 2:03:00."""

_VIDEO_COLUMNS = ("title", "video", "file", "video_id")
_TIME_COLUMNS = ("start", "end", "length")
_SHORTEST_S, _LATEST_S = 0.1, 10**6


@dataclass(frozen=True)
class Choices:
    """What the importer says where the file does not."""

    video: Video | None = None
    scale: str = next(iter(values.SCALES))
    clock: str | None = None
    own_spans: bool = False
    known_only: bool = False


class Row(NamedTuple):
    record: Record
    video: Video
    rater: Rater
    start_s: float
    end_s: float
    word: Word | None


class Remarks(defaultdict[str, list[Record]]):
    """The records that each remark applies to."""

    def __init__(self, with_sheets: bool) -> None:
        super().__init__(list)
        self._with_sheets = with_sheets

    def worded(self) -> list[str]:
        return [f"{self.lines(records)}: {remark}" for remark, records in self.items()]

    def lines(self, records: Iterable[Record]) -> str:
        """Such as "Lines 2-40, 43"."""
        parts = []
        for sheet, own in groupby(sorted({each[:2] for each in records}), lambda each: each[0]):
            lines = [line for _, line in own]
            runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), lambda e: e[1] - e[0]))
            listed = ", ".join(f"{run[0]}\N{EN DASH}{run[-1]}" if run[1:] else str(run[0]) for run in runs)
            where = f" of {quoted(sheet)}" if self._with_sheets else ""
            parts.append(f"{'lines' if lines[1:] else 'line'} {listed}{where}")
        return "L" + "; ".join(parts)[1:]


class Reader:
    def __init__(self, contents: Contents, importer: User, choices: Choices) -> None:
        self._importer, self._choices = importer, choices
        self._videos, self.raters = Videos(), Raters()
        self._video_called, self._rater_called = cache(self._video), cache(self.raters.called)
        self._word = cache(values.word)
        self._ids: dict[Video, str] = {}
        records = contents.records
        self._several_sheets = records[0].sheet != records[-1].sheet
        self._one_video = len({self._video_names(record) for record in records}) == 1

        times = [record.cells.get(column, "") for record in records for column in _TIME_COLUMNS]
        scores = (record.cells.get("score", "") for record in records)
        self._marks = (
            values.decimal_marks(times) or values.decimal_marks(scores) or set("." * contents.commas)
        )
        self._all_on_the_minute = all(map(values.on_the_minute, filter(values.has_hours, times)))

        self.problems, self.notes = Remarks(self._several_sheets), Remarks(self._several_sheets)
        self.rows: list[Row] = []
        for record in records:
            try:
                self._read(record)
            except BadInput as error:
                self.problems[str(error)].append(record)

    def _read(self, record: Record) -> None:
        cells = record.cells
        if "surplus" in cells:
            raise BadInput("There are more cells than the header has. Is a comma in one of them not quoted?")
        if (video := self._video_called(self._video_names(record), cells.get("video_id", ""))) is None:
            self.notes["Left out, since the library lacks the video."].append(record)
            return
        start_s, end_s = self._span(record, video)
        word = self._word(cells.get("score", ""), cells.get("label", ""), self._choices.scale)
        rater: Rater = self._importer.pk
        if word is None:
            self.notes["No score, and so no label."].append(record)
        elif "rater" in cells:
            rater = self._rater_called(text_of(cells["rater"]))
        else:
            self.notes[f"With no rater column, the rater is {quoted(str(self._importer))}."].append(record)
        self.rows.append(Row(record, video, rater, start_s, end_s, word))

    def _video_names(self, record: Record) -> tuple[str, ...]:
        """A workbook with no video column may have a sheet for each video."""
        cells = [text_of(record.cells[column]) for column in _VIDEO_COLUMNS if column in record.cells]
        if cells or self._choices.video:
            return tuple(cell for cell in cells if cell.strip())
        return (record.sheet,) if self._several_sheets else ()

    def _video(self, names: tuple[str, ...], their_id: str) -> Video | None:
        found, chosen = self._videos.called(*names), self._choices.video
        if chosen and (not names or (self._one_video and len(found) != 1)):
            return chosen
        if not names:
            raise BadInput("No video is named. Name it in a “video” column, or choose one.")
        if self._choices.known_only and not found:
            return None
        video = self._videos.one_called(*names)
        if chosen and self._one_video and video != chosen:
            raise BadInput(f"The file is about {quoted(video.title)}, and another video is chosen.")
        if their_id and self._ids.setdefault(video, their_id) != their_id:
            raise BadInput(
                f"The file has several videos that fit {quoted(video.title)}. Give each its own title."
            )
        return video

    def _span(self, record: Record, video: Video) -> tuple[float, float]:
        last = "end" if "end" in record.cells else "length"
        cells = record.cells["start"], record.cells[last]
        times_s = [values.seconds(record.cells[column], column, self._marks) for column in ("start", last)]

        def span_of(start_s: float, last_s: float) -> tuple[float, float]:
            return start_s, last_s + start_s * (last == "length")

        start_s, end_s = span_of(*times_s)
        if any(whole := list(map(values.on_the_minute, cells))) and self._choices.clock != "hours":
            other = span_of(
                *(each / 60 if moved else each for each, moved in zip(times_s, whole, strict=True))
            )
            fits, other_fits = (a < b and not overrun(video, a, b) for a, b in ((start_s, end_s), other))
            # Beside 1:02:10, which no spreadsheet made of two parts, 1:02:00 means what it says.
            sure = fits and not all(whole) and all(map(values.has_hours, cells))
            if self._choices.clock == "minutes" and not sure:
                start_s, end_s = other
            elif other_fits and (self._all_on_the_minute or not fits):
                raise BadInput(
                    "A time such as 2:03:00 may be hours, or what a spreadsheet made of 2 min 3 s. "
                    "Choose how to read it."
                )
        if start_s < 0 or max(start_s, end_s) > _LATEST_S:
            raise BadInput("The span lies outside the video.")
        if not end_s > start_s:
            raise BadInput(f"The span from {quoted(cells[0])} does not end after it starts.")
        if round(end_s - start_s, 3) < _SHORTEST_S:
            raise BadInput(f"The span lasts under {_SHORTEST_S} s. A plain number counts as seconds.")
        return round(start_s, 3), round(end_s, 3)


def overrun(video: Video, start_s: float, end_s: float) -> str:
    """Says so if the span lies past the video's end, where that is known."""
    if not hasattr(video, "analysis"):
        return ""
    if start_s < (duration_s := video.analysis.duration_s) and end_s <= duration_s + OVERRUN_S:
        return ""
    return f"The span runs past the end of {quoted(video.title)}, at {timecode(duration_s)}."
