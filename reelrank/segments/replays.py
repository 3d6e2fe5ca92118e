"""Finds the replays of a point: the same court, soon afterwards, from another camera."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Span
from reelrank.segments.court_view import marking
from reelrank.segments.shots import Shot

_LATEST_S = 45.0
_SHORTEST_S = 3.0
_LONGEST_GAP_S = 3.1


def find_replays(
    rallies: Sequence[Span], glances: NDArray[np.void], court: Sequence[Shot]
) -> list[tuple[Span, ...]]:
    """The replays of each rally. Their edges are as good as the glances are close: about a second."""
    times_s = glances["time_s"]
    replayed = (marking(glances) >= 0.9) & (glances["ground_share"] >= 0.4)
    for shot in court:
        replayed &= (times_s < shot.start_s) | (times_s > shot.end_s)
    edges_s = np.r_[times_s[:1], (times_s[:-1] + times_s[1:]) / 2, times_s[-1:]].tolist()
    found = []
    for rally, following in zip_longest(rallies, rallies[1:]):
        limit_s = min(rally.end_s + _LATEST_S, following.start_s if following else np.inf)
        rows = np.flatnonzero(replayed & (times_s > rally.end_s) & (times_s < limit_s))
        runs = np.split(rows, np.flatnonzero(np.diff(times_s[rows]) > _LONGEST_GAP_S) + 1)
        spans = (
            Span(max(edges_s[run[0]], rally.end_s), min(edges_s[run[-1] + 1], limit_s))
            for run in runs
            if len(run) > 1
        )
        found.append(tuple(span for span in spans if span.length_s >= _SHORTEST_S))
    return found
