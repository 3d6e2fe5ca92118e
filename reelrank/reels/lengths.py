"""Lengths of time as people type them."""

import re

from reelrank.errors import BadInput

_NUMBER = r"(\d{1,6}(?:\.\d+)?|\.\d+)"
_WITH_UNITS = re.compile(
    rf"(?:{_NUMBER} ?h(?:rs?|ours?)? ?)?(?:{_NUMBER} ?m(?:ins?|inutes?)? ?)?"
    rf"(?:{_NUMBER} ?(s(?:ecs?|econds?)?)?)?"
)
_WITH_COLONS = re.compile(r"(?:(\d{1,6}):(?=[0-5]?\d:))?(\d{1,6}):([0-5]\d(?:\.\d+)?)")


def parse_length(text: str) -> float:
    """Seconds from `3m`, `90s`, `90`, `2:30`, `1m30`, `1h15` or `1.5 minutes`."""
    typed = " ".join(text.lower().split())
    hours = minutes = seconds = None
    if found := _WITH_COLONS.fullmatch(typed):
        hours, minutes, seconds = found.groups()
    elif found := _WITH_UNITS.fullmatch(typed):
        hours, minutes, seconds, unit = found.groups()
        if hours and not minutes and not unit:
            minutes, seconds = seconds, None
    if not (length_s := 3600 * float(hours or 0) + 60 * float(minutes or 0) + float(seconds or 0)):
        raise BadInput(f"{text[:40]!r} is not a length. Write it as 3m, 90s, 2:30 or 1m30.")
    return length_s
