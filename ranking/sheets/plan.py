"""What an import would do. The preview shows it, and the import writes just that."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from accounts.models import User
from library.models import Video
from library.own_spans import check_spans
from ranking.blind import unfinished_ids
from ranking.labels import Rater, Said, standing
from ranking.models import Label
from ranking.sheets.quoting import quoted
from ranking.sheets.reading import Contents
from ranking.sheets.rows import Choices, Reader, Row, overrun
from ranking.sheets.segments import Segments, Times, merged, to_the_millisecond, word_of
from ranking.sheets.values import Word
from reelrank.errors import BadInput
from reelrank.given_spans import SHORTEST_S

OUTCOMES = ("added", "changed", "unchanged", "uncompared")
"""The last is for another rater's label on a video that the importer is still labelling."""


class Change(NamedTuple):
    line: str
    row: Row
    rater: str
    before: Word


@dataclass
class OfVideo:
    video: Video
    counts: Counter[str] = field(default_factory=Counter)
    """By outcome, and those that match no segment as `unmatched`."""

    segments_now: int = 0
    spans: list[Times] | None = None
    """Its new segments, if the import changes them."""

    stranded: int = 0
    """Labels in use now that would match none of those."""


class Plan:
    def __init__(self, contents: Contents, importer: User, choices: Choices) -> None:
        self._importer, self._choices = importer, choices
        self._reader = reader = Reader(contents, importer, choices)
        self._blind = unfinished_ids(importer)
        self.to_write: list[Row] = []
        self.changes: list[Change] = []

        by_video = defaultdict(list)
        for row in reader.rows:
            by_video[row.video].append(row)
        said = standing(Label.objects.filter(video__in=list(by_video)))
        self.videos = [
            self._of_video(video, rows, said.get(video.id, [])) for video, rows in by_video.items()
        ]
        self.counts = sum((each.counts for each in self.videos), Counter[str]())
        raters = Counter(row.rater for row in reader.rows if row.word)
        self.raters = [(reader.raters.names[each], isinstance(each, str), n) for each, n in raters.items()]
        """The name, whether it is a guest's, and the number of labels."""

        self.problems, self.notes = reader.problems.worded(), contents.notes + reader.notes.worded()

    @property
    def ready(self) -> bool:
        """Whether there is something to import, and nothing in its way."""
        return not self.problems and (bool(self.to_write) or any(each.spans for each in self.videos))

    @property
    def digest(self) -> str:
        """The same as long as the preview is."""
        rows = [(row.record[:2], row.video.id, *row[2:]) for row in self.to_write]
        videos = [(each.video.id, sorted(each.counts.items()), each.spans) for each in self.videos]
        replaced = [change.before for change in self.changes]
        return hashlib.sha256(repr((rows, videos, replaced)).encode()).hexdigest()

    def _of_video(self, video: Video, rows: list[Row], said: list[Said]) -> OfVideo:
        hidden = {row.rater for row in rows} - {self._importer.pk} if video.id in self._blind else set()
        said = [each for each in said if each.rater not in hidden]
        stored = {(each.rater, to_the_millisecond(each.start_s, each.end_s), word_of(each)) for each in said}
        rows = self._sound(rows, stored)

        segments = Segments.of(video)
        result = OfVideo(video, segments_now=len(segments.used))
        if self._choices.own_spans and (spans := self._spans(video, rows)) and spans != segments.spans:
            now, segments, result.spans = segments, Segments(spans), spans
            places = (place for _, place in now.words(said) if place in now.used)
            result.stranded = sum(segments.place(*place) not in segments.used for place in places)

        words, groups = segments.words(said), defaultdict(list)
        for row in rows:
            if row.word:
                groups[row.rater, segments.place(row.start_s, row.end_s)].append(row)
        for (rater, place), group in groups.items():
            *earlier, row = group
            before = words.get((rater, place))
            if before != row.word or any((rater, _times(each), each.word) not in stored for each in earlier):
                self.to_write += group
            result.counts["uncompared" if rater in hidden else self._outcome(row, before)] += 1
            for each in earlier:
                self._note(each, "A later line gives the same rater's label for this segment, and counts.")
            if place not in segments.used:
                result.counts["unmatched"] += 1
                self._note(row, f"No segment of {quoted(video.title)} matches. The label waits for one.")
        return result

    def _sound(self, rows: list[Row], stored: set[tuple[Rater, Times, Word]]) -> list[Row]:
        """Without those that lie past the video's end, or contradict another."""
        sound: dict[tuple[Rater, Times, bool], Row] = {}
        for row in rows:
            if (cause := overrun(row.video, *_times(row))) and (
                row.rater,
                _times(row),
                row.word,
            ) not in stored:
                self._reader.problems[cause].append(row.record)
                continue
            first = sound.setdefault((row.rater, _times(row), row.word is None), row)
            if first.word != row.word:
                cause = "One rater has different labels for the same span. Remove one, or name the raters."
                self._reader.problems[cause] += [first.record, row.record]
            elif first is not row and row.word:
                self._note(row, "A repeat of an earlier line, which counts once.")
        return list(sound.values())

    def _spans(self, video: Video, rows: list[Row]) -> list[Times]:
        rallies = [row for row in rows if not row.word or row.word.kind != Label.Kind.NO_RALLY]
        duration_s = video.analysis.duration_s if hasattr(video, "analysis") else float("inf")
        found = merged(
            (row.start_s, min(row.end_s, duration_s)) for row in rallies if row.start_s < duration_s
        )
        if not (spans := [span for span in found if round(span[1] - span[0], 3) >= SHORTEST_S]):
            return []
        try:
            return Segments(check_spans(spans, duration_s)).spans
        except BadInput as error:
            self._reader.problems[str(error)] += [row.record for row in rallies]
            return []

    def _outcome(self, row: Row, before: Word | None) -> str:
        if before is None or before == row.word:
            return "unchanged" if before else "added"
        line = self._reader.notes.lines([row.record])
        self.changes.append(Change(line, row, self._reader.raters.names[row.rater], before))
        return "changed"

    def _note(self, row: Row, remark: str) -> None:
        self._reader.notes[remark].append(row.record)


def _times(row: Row) -> Times:
    return row.start_s, row.end_s
