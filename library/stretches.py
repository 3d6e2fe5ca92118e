"""Which stretches of a video are left out, and what that does to its rallies. No database is involved."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats
from reelrank.spans import overlaps_s

BY_HAND = "by hand"
_NEARLY_ALL = 0.9
_SHORTEST_S = 0.05


class Stretch(NamedTuple):
    start_s: float
    end_s: float
    reason: str
    """The kind of a break that the analysis found, or `BY_HAND`."""


def left_out(breaks: Iterable[Stretch], edits: Iterable[tuple[float, float, bool]]) -> list[Stretch]:
    """The breaks, after each edit (start, end, whether it excludes) in turn. In order, and disjoint."""
    stretches = list(breaks)
    for start_s, end_s, excludes in edits:
        stretches = (_exclude if excludes else _restore)(stretches, start_s, end_s)
    return sorted(stretches)


def _exclude(stretches: Sequence[Stretch], start_s: float, end_s: float) -> list[Stretch]:
    for each in stretches:
        if each.reason == BY_HAND and each.start_s <= end_s and start_s <= each.end_s:
            start_s, end_s = min(start_s, each.start_s), max(end_s, each.end_s)
    return [*_without(stretches, start_s, end_s), Stretch(start_s, end_s, BY_HAND)]


def _restore(stretches: Sequence[Stretch], start_s: float, end_s: float) -> list[Stretch]:
    """A new analysis may move a break's edges a little, and no shred of it must then come back."""
    covered_s = overlaps_s(spans_of(stretches), np.array([[start_s, end_s]]))[:, 0]
    staying = [
        each
        for each, part_s in zip(stretches, covered_s, strict=True)
        if each.reason == BY_HAND or part_s < _NEARLY_ALL * (each.end_s - each.start_s)
    ]
    return _without(staying, start_s, end_s)


def _without(stretches: Iterable[Stretch], start_s: float, end_s: float) -> list[Stretch]:
    pieces = (
        piece
        for each in stretches
        for piece in (
            each._replace(end_s=min(each.end_s, start_s)),
            each._replace(start_s=max(each.start_s, end_s)),
        )
    )
    return [piece for piece in pieces if piece.end_s - piece.start_s >= _SHORTEST_S]


def spans_of(stretches: Iterable[Stretch]) -> Floats:
    return np.array([each[:2] for each in stretches], float).reshape(-1, 2)


def holders(spans_s: Floats, stretches: Sequence[Stretch]) -> NDArray[np.intp]:
    """For each span that is at least half left out, the stretch that holds most of it. Otherwise -1."""
    if not stretches:
        return np.full(len(spans_s), -1)
    covered_s = overlaps_s(spans_s, spans_of(stretches))
    return np.where(covered_s.sum(axis=1) >= np.diff(spans_s)[:, 0] / 2, covered_s.argmax(axis=1), -1)


def as_edited(segments: list[dict[str, Any]], stretches: Sequence[Stretch]) -> list[dict[str, Any]]:
    """The stored segments, where one that is left out gains its reason as `left_out`.

    The others keep their whole rally, but lose what lies in a stretch of their lead-in, their
    reaction and their replays.
    """
    if not stretches:
        return segments
    starts_s, ends_s = spans_of(stretches).T.tolist()
    rallies_s = np.array([segment["span"] for segment in segments], float).reshape(-1, 2)
    replays_s = np.array([each for segment in segments for each in segment["replays"]], float).reshape(-1, 2)
    lost = set(map(tuple, replays_s[holders(replays_s, stretches) >= 0].tolist()))

    def trimmed(segment: dict[str, Any]) -> dict[str, Any]:
        (start_s, end_s), (from_s, to_s) = segment["span"], segment["playback"]
        if before := bisect_left(starts_s, start_s):
            from_s = max(from_s, min(ends_s[before - 1], start_s))
        if (after := bisect_right(ends_s, end_s)) < len(stretches):
            to_s = min(to_s, max(starts_s[after], end_s))
        replays = [each for each in segment["replays"] if tuple(each) not in lost]
        extras = {**segment["extras"], "replays": len(replays)}
        return {**segment, "playback": [from_s, to_s], "replays": replays, "extras": extras}

    return [
        trimmed(segment) if holder < 0 else {**segment, "left_out": stretches[holder].reason}
        for segment, holder in zip(segments, holders(rallies_s, stretches).tolist(), strict=True)
    ]
