"""The best set of clips for a length: a knapsack that must come out nearly full. It needs NumPy only."""

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats

TOLERANCE = 0.05
DOUBLING = 0.1
"""A second is worth twice as much when its score is this much higher."""

_STEP_S = 0.1
_SEARCHED_S = 600.0
"""A longer reel is filled with the best clips until about this much is left."""

_MOST_STEPS = 10_000
_DEPTH = 400
"""Clips beyond so many of the best are tried only while no set has the right length."""


def fits(total_s: Floats | float, length_s: float) -> NDArray[np.bool_]:
    return np.asarray(np.abs(np.subtract(total_s, length_s)) <= TOLERANCE * length_s + 1e-6)


def best_set(lengths_s: Floats, scores: Floats, length_s: float) -> list[int]:
    """The indexes of the set whose average second is worth most, where missing time is worth nothing.

    Worth goes by the second, so that no number of short clips outweighs a better one of their length.
    A set within the tolerance beats every other. Where each clip is too long, it is the best one alone.
    """
    order = np.argsort(-scores, kind="stable")
    longest_s = (1 + TOLERANCE) * length_s + 1e-6
    usable = order[lengths_s[order] <= longest_s]
    if not len(usable):
        return list(order[:1].tolist())
    if lengths_s[usable].sum() <= length_s:
        return list(usable.tolist())

    sure, rest = np.split(usable, [lengths_s[usable].cumsum().searchsorted(length_s - _SEARCHED_S)])
    sure_s = lengths_s[sure].sum()
    # Overrunning by a whole clip never pays.
    room_s = min(longest_s, length_s + lengths_s[rest].max()) - sure_s
    step_s = max(_STEP_S, room_s / _MOST_STEPS)
    sizes, room = np.rint(lengths_s / step_s).astype(int).clip(min=1), round(room_s / step_s) + 1
    # By the rounded length, or a clip that was rounded down would beat a slightly better one.
    worth = sizes * step_s * np.exp2((scores - scores[usable[0]]).clip(max=0) / DOUBLING)

    # For each size, the best set's worth and its true length, which rounding must not hide.
    values, totals_s = np.full(room + 1, -np.inf), np.full(room + 1, np.inf)
    values[0], totals_s[0] = worth[sure].sum(), sure_s
    tried: list[tuple[int, NDArray[np.bool_]]] = []
    for index in rest[_needed(sizes[rest], room)].tolist():
        if len(tried) >= _DEPTH and fits(totals_s, length_s).any():
            break
        size = sizes[index]
        with_it, with_it_s = values[:-size] + worth[index], totals_s[:-size] + lengths_s[index]
        better = (with_it > values[size:]) & (with_it_s <= longest_s)
        np.copyto(values[size:], with_it, where=better)
        np.copyto(totals_s[size:], with_it_s, where=better)
        tried.append((index, better))

    fitting = fits(totals_s, length_s)
    ends = np.flatnonzero(fitting if fitting.any() else np.isfinite(values))
    end = ends[np.argmax(values[ends] / np.maximum((sizes[sure].sum() + ends) * step_s, length_s))]
    chosen: list[int] = sure.tolist()
    for index, better in reversed(tried):
        if end >= sizes[index] and better[end - sizes[index]]:
            chosen.append(index)
            end -= sizes[index]
    return chosen


def _needed(sizes: NDArray[np.int_], room: int) -> NDArray[np.int_]:
    """Of clips that come best first, those that better ones of the same size do not crowd out."""
    by_size = np.argsort(sizes, kind="stable")
    ordered = sizes[by_size]
    ahead = np.arange(len(sizes)) - ordered.searchsorted(ordered)
    return np.sort(by_size[(ahead + 1) * ordered <= room])
