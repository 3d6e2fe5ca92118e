"""Which moments stand for a rally: a few of its play, and a few of what follows its last shot."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats, Span

REACTION_S = 7.5
"""How long after a rally a frame still belongs to it. The close-up of its winner comes in that time."""

_CUT_S = 1.5
"""A broadcast stays on the court for about this long after the last shot."""

_PLAY_STEP_S, _MOST_OF_PLAY = 3.0, 6
_REACTION_STEP_S = 2.0


def windows_of(spans: Sequence[Span], duration_s: float, avoid: Iterable[Span] = ()) -> list[Span]:
    """Stretches that each want one frame, in order. A reaction stops at the next span, or at one to avoid.

    Any frame within a window will do, so the frames of a rally outlast a small change to its edges.
    """
    stops_s = np.sort([*(each.start_s for each in (*spans, *avoid)), duration_s, np.inf])
    windows = []
    for span in spans:
        windows += span.split(max(_PLAY_STEP_S, span.length_s / _MOST_OF_PLAY))
        stop_s = stops_s[stops_s.searchsorted(span.start_s, "right")]
        reaction = Span(span.end_s + _CUT_S, min(span.end_s + REACTION_S, float(stop_s)))
        if reaction.length_s >= _REACTION_STEP_S / 2:
            windows += reaction.split(_REACTION_STEP_S)
    return sorted(windows, key=lambda window: window.start_s)


def frames_of(spans_s: Floats, times_s: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each of (n, 2) spans in order, where its frames begin and end among these sorted times."""
    first, end = times_s.searchsorted(spans_s[:, 0]), times_s.searchsorted(spans_s[:, 1] + REACTION_S)
    np.minimum(end[:-1], first[1:], out=end[:-1])
    return first, end
