"""Keeps text from running as a formula when a spreadsheet opens a CSV file."""

import re

# A spreadsheet that splits at semicolons or tabs begins a cell after each of them, quoted or not.
_CELL_START = r"(?<![^;\t\r\n])"
_FORMULA = r"""(?=['"\s]*+[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def guarded(text: str) -> str:
    """With an apostrophe before a formula, even one that has its own, so that `unguarded` undoes it."""
    return _UNGUARDED.sub("'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub("", text)
