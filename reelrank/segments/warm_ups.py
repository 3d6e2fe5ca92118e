"""Tells a knock-up or a drill from the match: it hardly pauses, nobody cheers it, and no score is up."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

import numpy as np

from reelrank.records import Floats, Span
from reelrank.segments.play import Play
from reelrank.segments.scoreboard import Scoreboard

_FEED_S = 7.0
"""In a knock-up the next ball comes at once. Between points, someone has to fetch it and take their place."""

_SHORTEST_S = 40.0
_LONGEST_POINT_S = 120.0
_LONGEST_RECORD_S = 300.0
"""Badminton and squash have seen rallies of minutes, but those are fought hard and cheered."""

_FEWEST_POINTS = 3
_LEAST_FULL = 0.7
_ANSWER_S = 3.0


def find_warm_ups(
    rallies: Sequence[Play], cheers: Sequence[Span], hits_s: Floats, scoreboard: Scoreboard
) -> list[Span]:
    def cheered(span: Span) -> bool:
        return any(abs(cheer.start_s - span.end_s) < _ANSWER_S for cheer in cheers)

    bouts = _bouts(rallies, hits_s, cheers)
    points = [rally for bout in bouts if _whole(bout).length_s < _SHORTEST_S for rally in bout]
    # In an edit of the best points, or in brisk table tennis, nothing pauses for long.
    has_pauses = len(points) >= _FEWEST_POINTS and len(bouts) > _FEWEST_POINTS
    has_pauses = has_pauses and np.median([b.start_s - a.end_s for a, b in pairwise(points)]) > 1.2 * _FEED_S
    has_crowd = has_pauses and np.mean([cheered(point) for point in points]) > 0.4

    def is_warm_up(bout: Sequence[Play]) -> bool:
        whole, longest_s = _whole(bout), max(rally.length_s for rally in bout)
        if longest_s > _LONGEST_RECORD_S:
            return True
        if not has_pauses:
            return longest_s > _LONGEST_POINT_S and not cheered(whole)
        if whole.length_s < _SHORTEST_S:
            return False
        work = np.average([rally.work for rally in bout], weights=[rally.length_s for rally in bout])
        easy = work < 0.85 * np.median([point.work for point in points])
        if cheered(whole) and not easy and len(bout) == 1:
            return False
        busy = sum(rally.length_s for rally in bout) > _LEAST_FULL * whole.length_s
        if whole.length_s > _LONGEST_POINT_S:
            return bool(busy or easy)
        opening = bout is bouts[0] and len(bout) > 1
        return bool((busy and has_crowd and not cheered(whole)) or (easy and (busy or opening)))

    found = [_whole(bout) for bout in bouts if is_warm_up(bout)]
    unscored = list(takewhile(scoreboard.is_missing, rallies))
    if len(unscored) < len(rallies) - _FEWEST_POINTS and sum(r.length_s for r in unscored) > _SHORTEST_S / 2:
        if np.mean([cheered(rally) for rally in unscored]) < 0.3:
            end_s = max([unscored[-1].end_s, *(s.end_s for s in found if s.start_s < unscored[-1].end_s)])
            return [Span(unscored[0].start_s, end_s), *(span for span in found if span.start_s > end_s)]
    return found


def _bouts(rallies: Sequence[Play], hits_s: Floats, cheers: Sequence[Span]) -> list[list[Play]]:
    """Rallies that follow each other at once, or between which the hitting goes on, with no cheer."""
    bouts = [[rally] for rally in rallies[:1]]
    for before, rally in pairwise(rallies):
        between_s = hits_s[slice(*hits_s.searchsorted((before.end_s, rally.start_s)))]
        gap_s = rally.start_s - before.end_s
        hitting = before.shot is rally.shot and len(between_s) > 0.3 * gap_s
        lull_s = np.diff(np.r_[before.end_s, between_s, rally.start_s]).max() if hitting else gap_s
        if lull_s > _FEED_S or any(before.end_s - _ANSWER_S < c.start_s < rally.start_s for c in cheers):
            bouts.append([])
        bouts[-1].append(rally)
    return bouts


def _whole(bout: Sequence[Play]) -> Span:
    return Span(bout[0].start_s, bout[-1].end_s)
