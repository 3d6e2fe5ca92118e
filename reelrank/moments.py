"""From the scored segments of general video to its best moments. It needs NumPy only."""

from collections.abc import Container, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats

Signatures: TypeAlias = NDArray[np.uint8]
"""(n, `SIGNATURE_BYTES`). A row of zeros stands for none, and is like no other."""

COLOUR_GRID, ACTION_GRID = (3, 4), (4, 6)
"""Rows and columns. A signature holds a colour for each cell of one, then the action in each of the other."""

_COLOUR_BYTES = 3 * COLOUR_GRID[0] * COLOUR_GRID[1]
SIGNATURE_BYTES = _COLOUR_BYTES + ACTION_GRID[0] * ACTION_GRID[1]

LONGEST_S = 16.0
HIGH, NEARLY_AS_HIGH = 0.7, 0.1
"""A neighbour joins a moment with this score, or within this of the moment's best."""

_TOUCHING_S = 0.05
_SAME_COLOUR_LEVELS = 9.0
_EXPOSURE_LEVELS = 12.0
"""So much brighter or darker all over is the camera's doing, or an encoder's."""

_SAME_ACTION, _LEAST_ACTION = 0.15, 30
"""Action may differ by this share of both together, and this much more."""

_DEPTH = 50
"""Segments that are looked at for each moment that is wanted. It bounds the time in a monotonous video."""


class Moment(NamedTuple):
    best: int
    """The row that stands for it, and gives its score and its thumbnail."""

    rows: range
    start_s: float
    end_s: float


def signatures_of(stored: Iterable[bytes]) -> Signatures:
    """From `Segment.signature`, which is empty in a rally and in an older analysis."""
    joined = b"".join(each or bytes(SIGNATURE_BYTES) for each in stored)
    return np.frombuffer(joined, np.uint8).reshape(-1, SIGNATURE_BYTES)


def top_moments(
    spans_s: Floats,
    scores: Floats,
    signatures: Signatures,
    count: int,
    joins: NDArray[np.bool_] | None = None,
    levels: Floats | None = None,
    seen: Signatures | None = None,
) -> list[Moment]:
    """Up to `count` moments, best first, none of which looks like a better one.

    Rows are in the order of play. One whose score is not finite is left out. `joins` says which rows may
    merge with the row before: not a rally, nor the first row of each video where there are several.
    `levels` are the scores less what a row's own mark adds, so that a mark does not change its moment.
    Nor does a moment look like any of `seen`.
    """
    levels = scores if levels is None else levels
    taken: set[int] = set()
    moments: list[Moment] = []
    shown = signatures[:0] if seen is None else seen
    for best in _best_rows(scores, _DEPTH * count):
        if best in taken or alike(signatures[best], shown).any():
            continue
        rows = grown(spans_s, scores, best, levels[best], joins, taken, scores[best])
        moments.append(Moment(best, rows, float(spans_s[rows[0], 0]), float(spans_s[rows[-1], 1])))
        if len(moments) == count:
            break
        taken.update(rows)
        own = signatures[rows.start : rows.stop]
        shown = np.concatenate([shown, own[own[:, 0] > 0]])
    return moments


def grown(
    spans_s: Floats,
    scores: Floats,
    best: int,
    level: float,
    joins: NDArray[np.bool_] | None = None,
    taken: Container[int] = (),
    most: float = np.inf,
) -> range:
    """The moment around a row of this level. A neighbour that is clearly better is a moment of its own."""
    first, last = best, best
    least, most = min(HIGH, level - NEARLY_AS_HIGH), min(most, level + NEARLY_AS_HIGH)
    while near := [
        row
        for row, edge in ((first - 1, first), (last + 1, last + 1))
        if _touches(spans_s, joins, edge) and row not in taken and least <= scores[row] <= most
        if spans_s[max(row, last), 1] - spans_s[min(row, first), 0] <= LONGEST_S
    ]:
        row = max(near, key=scores.__getitem__)
        first, last = min(row, first), max(row, last)
    return range(first, last + 1)


def _touches(spans_s: Floats, joins: NDArray[np.bool_] | None, row: int) -> bool:
    """Whether it goes on from the row before."""
    if not 0 < row < len(spans_s) or (joins is not None and not joins[row]):
        return False
    return bool(abs(spans_s[row, 0] - spans_s[row - 1, 1]) <= _TOUCHING_S)


def alike(signature: NDArray[np.uint8], others: Signatures) -> NDArray[np.bool_]:
    """Which of the others show the same view, with the action in the same places."""
    if not signature[0]:
        return np.zeros(len(others), bool)
    colours, actions = np.hsplit(others.astype(np.int16) - signature, [_COLOUR_BYTES])
    brighter = colours.mean(axis=1, keepdims=True).clip(-_EXPOSURE_LEVELS, _EXPOSURE_LEVELS)
    same = np.asarray(abs(colours - brighter).mean(axis=1) < _SAME_COLOUR_LEVELS)
    if same.any():
        action = others[:, _COLOUR_BYTES:].sum(axis=1) + signature[_COLOUR_BYTES:].sum()
        same &= abs(actions).sum(axis=1) < _SAME_ACTION * action + _LEAST_ACTION
    return same


def _best_rows(scores: Floats, count: int) -> list[int]:
    """Best first, and ties in the order of play."""
    rows = np.flatnonzero(np.isfinite(scores))
    if 0 < count < len(rows):
        known = scores[rows]
        rows = rows[known >= np.partition(known, -count)[-count]]
    return list(rows[np.argsort(-scores[rows], kind="stable")[: max(count, 0)]].tolist())
