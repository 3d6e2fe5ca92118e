"""Numbers, times and words, as people type them. Each refusal names the value."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ranking.models import Label
from ranking.sheets.quoting import quoted, text_of
from ranking.sheets.reading import Cell
from reelrank.errors import BadInput
from reelrank.models.scale import HIGHEST, LOWEST

SCALES = {
    "0.1-1.0": (LOWEST, HIGHEST),
    **{f"{low}-{high}": (low, high) for low, high in ((0, 1), (1, 5), (0, 10), (1, 10), (0, 100))},
}

_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'\u2019 ])\d{3}(?:\1\d{3})*(?!\1)([.,]\d+)?")
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)")
_WITH_UNITS = re.compile(r"(?:(\d+) ?h ?)?(?:(\d+) ?m(?:in)? ?)?(?:(\d[\d.,]*) ?(?:s|secs?|seconds?))?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-./ ]+[a-z]{3,4}\.?|\d\d?[./]\d\d?[./]\d+")
_NOTHING = {"", "-", "\N{EN DASH}", "na", "n/a", "#n/a", "nan", "null", "none", "skip", "skipped"}


class Word(NamedTuple):
    """What a rater says of a segment."""

    kind: str
    score: float | None = None

    def __str__(self) -> str:
        return self.label or f"{self.score:g}"

    @property
    def label(self) -> str:
        """Empty for a plain score."""
        return _LABELS.get(self, "")


_LABELS = {Word(Label.Kind.GRADE.value, score): name for name, score in Label.GRADES.items()} | {
    Word(Label.Kind.NO_RALLY.value): "not a rally"
}
_WORDS = {label: word for word, label in _LABELS.items()}
_WORDS |= {
    other: _WORDS[label]
    for label, others in {
        "not a highlight": ("not highlight", "non highlight", "no highlight"),
        "not a rally": ("not rally", "non rally", "no rally"),
    }.items()
    for other in others
}


def _tidy(cell: Cell) -> str:
    """Spreadsheets take a leading apostrophe to mean text."""
    return " ".join(unicodedata.normalize("NFKC", text_of(cell)).lower().split()).removeprefix("'")


def is_empty(cell: Cell) -> bool:
    return _tidy(cell) in _NOTHING


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """Those that these cells use beyond doubt."""
    texts = {_tidy(cell) for cell in cells if isinstance(cell, str)}
    found = (re.search(r"([.,])\d+$", text) for text in texts if not _EITHER.fullmatch(text))
    return {each[1] for each in found if each}


def number(cell: Cell, marks: set[str]) -> float | None:
    """`marks` are the file's decimal marks, which tell whether 1,234 is a thousand."""
    if not isinstance(cell, str):
        return cell if math.isfinite(cell) else None
    text = _tidy(cell)
    if either := _EITHER.fullmatch(text):
        if len(marks) != 1:
            forms = f"{text}0 or {text.replace(either[1], '')}"
            raise BadInput(f"{quoted(cell)} may have a decimal mark or a thousands mark. Write {forms}.")
        text = text if either[1] in marks else text.replace(either[1], "")
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    value = float(text.replace(",", ".")) if _PLAIN.fullmatch(text) else math.nan
    return value if math.isfinite(value) else None


def has_hours(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.count(":") == 2


def on_the_minute(cell: Cell) -> bool:
    """As 2:03:00 is, which a spreadsheet makes of a typed 2:03."""
    return has_hours(cell) and bool(re.fullmatch(r"\d+:\d\d:00([.,]0+)?", _tidy(cell)))


def seconds(cell: Cell, column: str, marks: set[str]) -> float:
    if (value := number(cell, marks)) is not None:
        return value
    if not (text := _tidy(cell)):
        raise BadInput(f"The {column} is empty.")
    if clock := _CLOCK.fullmatch(text):
        value = float(clock[3].replace(",", "."))
    elif clock := _WITH_UNITS.fullmatch(text):
        value = number(clock[3] or "0", marks)
    if not clock or value is None:
        raise BadInput(f"The {column} {_is_not(cell, 'a time')} Write seconds, 2:03 or 1:02:03.5.")
    return 3600 * float(clock[1] or 0) + 60 * float(clock[2] or 0) + value


def word(score: Cell, label: Cell, scale: str) -> Word | None:
    """Either column may hold a number or a word. Beside a score, a label that is neither is a remark."""
    if is_empty(score):
        return None if is_empty(label) else _word(label, scale)
    given, named = _word(score, scale), _named(label)
    if named and named.score != given.score:
        raise BadInput(f"The score {quoted(score)} and the label {quoted(label)} differ. Empty one of them.")
    return named or given


def _named(cell: Cell) -> Word | None:
    return _WORDS.get(re.sub("[_-]", " ", _tidy(cell)))


def _word(cell: Cell, scale: str) -> Word:
    if named := _named(cell):
        return named
    text = _tidy(cell)
    # No scale reaches a thousand.
    if (value := number(text.removesuffix("%").replace(",", "."), {"."})) is None:
        words = ", ".join(_LABELS.values())
        raise BadInput(f"The score {_is_not(cell, 'a number')} The words are: {words}.")
    low, high = SCALES[scale]
    if text.endswith("%"):
        value *= high / 100
    if not low <= round(value, 6) <= high:
        raise BadInput(f"The score lies outside {low} to {high}. If the file has another scale, choose it.")
    return Word(Label.Kind.SCORE.value, round(LOWEST + (HIGHEST - LOWEST) * (value - low) / (high - low), 6))


def _is_not(cell: Cell, wanted: str) -> str:
    if _DATE.fullmatch(_tidy(cell)):
        return f"{quoted(cell)} is a date, which a spreadsheet may have made of {wanted}."
    return f"{quoted(cell)} is not {wanted}."
