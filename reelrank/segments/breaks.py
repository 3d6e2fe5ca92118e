"""Finds the stretches of a recording that are not its match."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from reelrank.records import Break, Floats, Span
from reelrank.segments.glances import SAME_VIEW_LEVELS, layout_distances, same_colour, spans_of
from reelrank.segments.play import Play
from reelrank.segments.scoreboard import Scoreboard
from reelrank.segments.shots import Shot
from reelrank.segments.warm_ups import find_warm_ups
from reelrank.spans import outside, pauses_s, whole, within

_FEWEST_POINTS = 6
_MAIN_SHARE, _SOLE_SHARE = 0.6, 0.9
"""Of the rallies. With fewer on one court, the video is a compilation, and every court counts."""

_SAME_HUE = 0.09
_LEAST_LIVE_GAP_S, _LONGEST_EDITED_GAP_S = 4.5, 10.0
_LONGEST_RECAP_S = 180.0
_SHORTEST_INTERLUDE_S = 15.0
_SHORTEST_HOST_S = 30.0
_ANSWER_S = 5.0
_MOST_KNOWN = 1500


def find_breaks(
    rallies: Sequence[Play], glances: NDArray[np.void], scoreboard: Scoreboard, cheers: Sequence[Span]
) -> list[Break]:
    """In order, and without their segments."""
    warm_ups = find_warm_ups(rallies, cheers, scoreboard)
    recaps = outside(_recaps(outside(rallies, warm_ups)), warm_ups)
    breaks = [Break(span.start_s, span.end_s, "warm-up") for span in warm_ups]
    breaks += [Break(span.start_s, span.end_s, "recap") for span in recaps]
    points = outside(rallies, breaks)
    if len(points) >= _FEWEST_POINTS:
        taken = sorted([*points, *breaks], key=lambda span: span.start_s)
        interludes = _interludes(points, taken, glances, scoreboard, cheers)
        breaks += [Break(span.start_s, span.end_s, "interlude") for span in interludes]
    return sorted(breaks, key=lambda span: span.start_s)


def _recaps(rallies: Sequence[Play]) -> list[Span]:
    """Points on another court, which are edited tighter than the match or are a stray few."""
    if len(rallies) < _FEWEST_POINTS:
        return []
    counts = Counter(rally.shot for rally in rallies)
    shots = list(counts)
    colours = np.array([shot.layout.reshape(-1, 3)[len(shot.layout) // 9 :].mean(axis=0) for shot in shots])
    hues = colours / (colours.sum(axis=1, keepdims=True) + 1)
    outlines = np.array([_outline(shot) for shot in shots])
    # A cloud changes a court's brightness and a zoom its outline, but neither changes both, or its hue.
    alike = same_colour(colours[:, np.newaxis], colours) | (outlines @ outlines.T > 0.4)
    alike &= abs(hues[:, np.newaxis] - hues).max(axis=2) < _SAME_HUE
    at_home = dict(zip(shots, alike[(alike @ list(counts.values())).argmax()].tolist(), strict=True))
    share = np.mean([at_home[rally.shot] for rally in rallies])
    gaps_s = [b.start_s - a.end_s for a, b in pairwise(rallies) if at_home[a.shot] and at_home[b.shot]]
    if share < _MAIN_SHARE or not gaps_s or (live_gap_s := np.median(gaps_s)) < _LEAST_LIVE_GAP_S:
        return []
    tight_s = min(0.7 * live_gap_s, _LONGEST_EDITED_GAP_S)
    runs = [list(run) for home, run in groupby(rallies, lambda rally: at_home[rally.shot]) if not home]

    def is_recap(run: Sequence[Play]) -> bool:
        # Whatever the video does not come back from is its next match, or the same one under lights.
        if run[-1] is rallies[-1] or whole(run).length_s > _LONGEST_RECAP_S:
            return False
        if len(run) > 1:
            return bool(np.median(pauses_s(run)) < tight_s)
        return bool(share >= _SOLE_SHARE)

    return [whole(run) for run in runs if is_recap(run)]


def _outline(shot: Shot) -> Floats:
    """A unit vector of where the picture has detail."""
    sketch = np.median(shot.glances["sketch"], axis=0).astype(np.float32)
    detail = (sketch - cv2.blur(sketch, (7, 7))).ravel()
    return np.asarray(detail / max(float(np.linalg.norm(detail)), 1e-6), np.float64)


def _interludes(
    points: Sequence[Play],
    taken: Sequence[Span],
    glances: NDArray[np.void],
    scoreboard: Scoreboard,
    cheers: Sequence[Span],
) -> list[Span]:
    """Pictures in a long pause that are like nothing that the director shows between other points."""
    times_s = glances["time_s"].copy()
    usual_gap_s = np.median(pauses_s(points))
    edges_s = [0.0, *(edge_s for span in taken for edge_s in (span.start_s, span.end_s)), times_s[-1]]
    gaps = [Span(*gap_s) for gap_s in zip(edges_s[::2], edges_s[1::2], strict=True)]
    long = [gap for gap in gaps if gap.length_s > max(_SHORTEST_HOST_S, 1.5 * usual_gap_s)]
    in_long = within(times_s, long)
    if not in_long.any():
        return []
    on_court = same_colour(glances["ground"], np.median([point.shot.ground for point in points], axis=0))
    strange = in_long & ~(scoreboard.shown if scoreboard.is_known else on_court)
    if strange.any():
        known = np.flatnonzero(~in_long & (within(times_s, points) | ~within(times_s, taken)))
        usual = glances[known[:: 1 + len(known) // _MOST_KNOWN]]
        strange[strange] = layout_distances(glances[strange], usual) > 2 * SAME_VIEW_LEVELS
    found = []
    for gap in long:
        # The first seconds of the crowd's answer are the match's, whatever is shown over them.
        answers_s = (c.end_s for c in cheers if c.start_s < gap.start_s + 3 and c.end_s > gap.start_s)
        earliest_s = min(max(answers_s, default=gap.start_s), gap.start_s + _ANSWER_S)
        for span in spans_of(times_s, strange & within(times_s, [gap]), bridge_s=6.5):
            found.append(Span(max(span.start_s, earliest_s), min(span.end_s, gap.end_s)))
    return [span for span in found if span.length_s >= _SHORTEST_INTERLUDE_S]
