"""The segments of `general` mode: the whole video, parted at its cuts and then evenly."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats, Span
from reelrank.segments.shots import Shot
from reelrank.spans import rows_during

PIECE_S = 4.0

_SHORTEST_SHOT_S = 0.7
"""Anything shorter is a flash or a whip pan, and joins a neighbour."""

_LONGEST_DISSOLVE_STEPS = 6
_RESTLESS_SHARE = 0.12


def even_pieces(shots: Sequence[Span]) -> list[Span]:
    return [piece for shot in shots for piece in shot.split(PIECE_S)]


def end_to_end(
    shots: Sequence[Shot],
    steps: NDArray[np.void],
    glances: NDArray[np.void],
    keyframes_s: Floats,
    duration_s: float,
) -> list[Shot]:
    """Shots that leave nothing out: no dissolve, and no stretch so wild that every step passed for a cut."""
    if not len(steps):
        return []
    cuts: list[tuple[float, float]] = []
    for step in _cuts(shots, steps):
        # An encoder starts afresh at a cut, which places it to the frame.
        first, last = keyframes_s.searchsorted((step["since_s"], step["time_s"]), "right")
        cut_s = float(keyframes_s[first] if last - first == 1 else (step["since_s"] + step["time_s"]) / 2)
        cut = (float(step["recoloured_share"]), cut_s)
        if min(cut_s, duration_s - cut_s) >= _SHORTEST_SHOT_S:
            too_soon = cuts and cut_s - cuts[-1][1] < _SHORTEST_SHOT_S
            cuts.append(max(cuts.pop(), cut) if too_soon else cut)

    def shot(start_s: float, end_s: float) -> Shot:
        own = steps[rows_during(steps["since_s"], steps["time_s"], Span(start_s, end_s))]
        own = own[(own["since_s"] >= start_s) & (own["time_s"] < end_s)]
        return Shot(start_s, end_s, own, glances_during(glances, Span(start_s, end_s)))

    return [shot(*edges_s) for edges_s in pairwise([0.0, *(cut_s for _, cut_s in cuts), duration_s])]


def glances_during(glances: NDArray[np.void], span: Span) -> NDArray[np.void]:
    """Failing any within the span, the one before it."""
    rows = rows_during(glances["time_s"], glances["time_s"], span)
    return glances[rows] if rows.start < rows.stop else glances[max(rows.start - 1, 0) :][:1]


def _cuts(shots: Sequence[Shot], steps: NDArray[np.void]) -> Iterator[np.void]:
    """The step that changes most between two shots, or both ends of a long gap."""
    edges_s = [edge_s for shot in shots for edge_s in (shot.steps["since_s"][0], shot.steps["time_s"][-1])]
    for start_s, end_s in zip([0.0, *edges_s[1::2]], [*edges_s[::2], np.inf], strict=True):
        gap = rows_during(steps["since_s"], steps["time_s"], Span(start_s, end_s))
        if gap.stop - gap.start > _LONGEST_DISSOLVE_STEPS:
            yield from steps[[gap.start, gap.stop - 1]]
        elif gap.stop > gap.start:
            row = gap.start + int(steps["recoloured_share"][gap].argmax())
            if not _is_whip_pan(steps["recoloured_share"], row):
                yield steps[row]


def _is_whip_pan(recoloured: Floats, row: int) -> bool:
    """A camera on a turning head changes the colours at every step, and at one only somewhat more."""
    around = np.r_[recoloured[max(row - 3, 0) : row], recoloured[row + 1 : row + 4]]
    return len(around) > 0 and bool(np.median(around) > max(_RESTLESS_SHARE, recoloured[row] / 3))
