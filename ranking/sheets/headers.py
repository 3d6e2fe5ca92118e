"""What people call the columns of a table of labels."""

import re
from collections.abc import Iterable

from ranking.sheets.quoting import quoted
from reelrank.errors import BadInput

_RATERS = (
    "rater annotator labeller labeler judge scorer coder user subject participant person reviewer evaluator "
    "observer viewer worker"
)
_NAMES = {
    "video_id": "video id, video uuid",
    "title": "title, video title, video name, match title, match name",
    "video": "video, match, movie, recording",
    "file": "file, file name, video file, video file name, path, file path, video path",
    "start": "start, starts, begin, beginning, from, in, in point, onset, t0, t start",
    "end": "end, ends, stop, finish, to, until, out, out point, offset, t1, t end",
    "length": "length, duration",
    "rater": "rated by, scored by, labelled by, labeled by, "
    + ", ".join(f"{who}, {who} name, {who} id, {who} no, {who} number" for who in _RATERS.split()),
    "score": "score, scores, rating, ratings, highlight score, excitement, excitement score, ground truth",
    "label": "label, labels, grade, class, verdict, highlight, highlight label",
}
_COLUMNS = {name.replace(" ", ""): column for column, names in _NAMES.items() for name in names.split(", ")}
_TIMES = ("start", "end", "length")
_TIME_WORDS = re.compile(
    r"(?:rally|segment|clip|time)?(.+?)(?:time(?:stamp|code)?)?(?:in)?(?:s|secs?|seconds|h*m+s+)?"
)
_REMARK = re.compile(r"[(\[].*[)\]]")
_OTHER_UNIT = re.compile(r"(?<![a-z:])(ms|msec|milliseconds?|min|mins|minutes?|frames?)$")


def columns_of(cells: Iterable[str]) -> dict[str, int]:
    """The place of each known column, if this row names a start. Raises if it names one twice."""
    named = [(at, cell, column) for at, cell in enumerate(cells) if cell and (column := _column(cell))]
    if len(named) < 2 or all(column != "start" for _, _, column in named):
        return {}
    found: dict[str, tuple[int, str]] = {}
    for at, cell, column in named:
        if column in found:
            both = f"{quoted(found[column][1])} and {quoted(cell)}"
            raise BadInput(f"{both} both name the {column} column. Remove or rename one.")
        found[column] = at, cell
    return {column: at for column, (at, _) in found.items()}


def lacking(columns: dict[str, int]) -> str:
    """What a table of labels needs and this one has not, or an empty string."""
    if columns.keys().isdisjoint(("end", "length")):
        return "an end"
    return "a score" if columns.keys().isdisjoint(("score", "label")) else ""


def _column(cell: str) -> str | None:
    text = cell[:60].casefold()
    word = re.sub(r"[\W_]", "", _REMARK.sub("", text))
    if (column := _COLUMNS.get(word)) is None and (found := _TIME_WORDS.fullmatch(word)):
        column = _COLUMNS[found[1]] if _COLUMNS.get(found[1]) in _TIMES else None
    return None if column in _TIMES and _OTHER_UNIT.search(text.rstrip(")] ")) else column
