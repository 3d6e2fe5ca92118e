"""Keeps text from running as a formula when a spreadsheet opens a CSV file."""

import csv
import io
import re
from collections.abc import Iterable

# A spreadsheet that splits at semicolons or tabs begins a cell after each of them, quoted or not.
_CELL_START = r"(?<![^;\t\r\n])"
_FORMULA = r"""(?=['"\s]*+[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def guarded(text: str) -> str:
    """With an apostrophe before a formula, even one that has its own, so that `unguarded` undoes it."""
    return _UNGUARDED.sub("'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub("", text)


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(guarded(value) if isinstance(value, str) else value for value in row)
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark
