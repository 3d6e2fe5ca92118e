"""Tells a knock-up or a drill from the match: it hardly pauses, nobody cheers it, and no score is up."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile

import numpy as np

from reelrank.records import Span
from reelrank.segments.play import Play
from reelrank.segments.scoreboard import Scoreboard

_SHORTEST_S = 45.0
_LONGEST_POINT_S = 120.0
_LONGEST_RECORD_S = 300.0
"""Badminton and squash have seen rallies of minutes, but those are cheered."""

_FEED_S = 3.0
"""A ball from the pocket takes this long. Between points, the players have to take their places."""

_LIVE_FULLNESS, _EDITED_FULLNESS = 0.4, 0.65
"""A match as it happens is at most the first share play, and an edit of its points at least the second."""

_FETCH_S = 16.0
_EASY_SHARE = 0.8
_FRAGMENT_S = 4.0
_FEWEST_POINTS = 3
_ANSWER_S = 3.0

Cheered = Callable[[Span], bool]


def find_warm_ups(rallies: Sequence[Play], cheers: Sequence[Span], scoreboard: Scoreboard) -> list[Span]:
    starts_s = np.array([cheer.start_s for cheer in cheers])

    def cheered(span: Span) -> bool:
        return bool((abs(starts_s - span.end_s) < _ANSWER_S).any())

    bouts = [*_endless(rallies, cheered), *_easy(rallies, cheered), *_unscored(rallies, cheered, scoreboard)]
    found: list[Span] = []
    for span in sorted(map(_whole, bouts), key=lambda span: span.start_s):
        before = found.pop() if found and span.start_s < found[-1].end_s + _FETCH_S / 2 else span
        found.append(Span(before.start_s, max(before.end_s, span.end_s)))
    return found


def _endless(rallies: Sequence[Play], cheered: Cheered) -> Iterator[list[Play]]:
    """Hitting that goes on for longer than a point does. In an edit of the best points, it all does."""
    bouts = _runs(rallies, lambda before, after: after.start_s - before.end_s < _FEED_S)
    points = [rally for bout in bouts if _whole(bout).length_s < _SHORTEST_S for rally in bout]
    fullness = _fullness(points) if len(points) >= _FEWEST_POINTS else 1.0
    has_crowd = fullness < _EDITED_FULLNESS and np.mean(list(map(cheered, points))) > 0.4
    for bout in bouts:
        whole, longest_s = _whole(bout), max(rally.length_s for rally in bout)
        answered = sum(map(cheered, bout)) > (len(bout) - 1) / 4
        ignored = has_crowd and not answered
        restarted = fullness < _LIVE_FULLNESS and len(bout) > _FEWEST_POINTS
        if longest_s > (_LONGEST_RECORD_S if answered else _LONGEST_POINT_S) or (
            (ignored or restarted) and whole.length_s > _SHORTEST_S
        ):
            yield bout


def _easy(rallies: Sequence[Play], cheered: Cheered) -> Iterator[list[Play]]:
    """Much hitting with little running: the players aim at each other."""
    if len(rallies) <= _FEWEST_POINTS:
        return
    # By count, since a long knock-up would be its own yardstick by time.
    fought = np.quantile([rally.work for rally in rallies], 0.7)

    def is_easy(rally: Play) -> bool:
        return bool(rally.work < _EASY_SHARE * fought and not cheered(rally))

    def goes_on(before: Play, after: Play) -> bool:
        alike = all(is_easy(rally) or rally.length_s < _FRAGMENT_S for rally in (before, after))
        return alike and after.start_s - before.end_s < _FETCH_S and not cheered(before)

    for run in _runs(rallies, goes_on):
        # The first point may be a short one, and so look easy.
        while len(run) > 1 and run[-1].length_s < min(run[-1].start_s - run[-2].end_s, 2 * _FRAGMENT_S):
            run.pop()
        if sum(rally.length_s for rally in run if is_easy(rally)) > _SHORTEST_S:
            points = [rally for rally in rallies if rally not in run]
            if len(points) >= _FEWEST_POINTS and _fullness(run) > max(0.55, 1.4 * _fullness(points)):
                yield run


def _unscored(rallies: Sequence[Play], cheered: Cheered, scoreboard: Scoreboard) -> Iterator[list[Play]]:
    """What comes before the score is first shown."""
    opening = list(takewhile(scoreboard.is_missing, rallies))
    long_enough = sum(rally.length_s for rally in opening) > _SHORTEST_S / 2
    if long_enough and len(opening) < len(rallies) and np.mean(list(map(cheered, opening))) < 0.3:
        yield opening


def _runs(rallies: Sequence[Play], goes_on: Callable[[Play, Play], bool]) -> list[list[Play]]:
    runs = [[rally] for rally in rallies[:1]]
    for before, after in pairwise(rallies):
        if not goes_on(before, after):
            runs.append([])
        runs[-1].append(after)
    return runs


def _fullness(rallies: Sequence[Play]) -> float:
    """The share of the time that is play, if every pause were of the usual length."""
    pause_s = np.median([after.start_s - before.end_s for before, after in pairwise(rallies)] or [0])
    length_s = np.mean([rally.length_s for rally in rallies])
    return float(length_s / (length_s + pause_s))


def _whole(bout: Sequence[Play]) -> Span:
    return Span(bout[0].start_s, bout[-1].end_s)
