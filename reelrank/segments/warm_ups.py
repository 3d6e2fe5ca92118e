"""Tells a knock-up or a drill from the match: it hardly pauses, nobody cheers it, and no score is up.

A long point looks much the same, and is the one that people came for. So in mid-match it takes more proof.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from reelrank.records import Floats, Span
from reelrank.segments.play import Play
from reelrank.segments.scoreboard import Scoreboard
from reelrank.spans import pauses_s, runs, whole

_SHORTEST_S, _BUSY_OPENING_S = 45.0, 60.0
_RARE_POINT_S, _LONGEST_POINT_S = 80.0, 120.0
_LONGEST_RECORD_S = 300.0
"""Badminton and squash have seen rallies of minutes, but those get an ovation."""

_OUTLIER = 5.0
"""Times the longest other point."""

_FEED_S = 3.0
"""A ball from the pocket takes this long. Between points, the players have to take their places."""

_LIVE_FULLNESS, _EDITED_FULLNESS = 0.4, 0.65
"""A match as it happens is at most the first share play, and an edit of its points at least the second."""

_FETCH_S = 16.0
_TAKING_PLACES = 1.75
_EASY_SHARE = 0.8
_FRAGMENT_S = 4.0
_FEWEST_POINTS, _MANY_POINTS = 3, 10
_ANSWER_S = 3.0


@dataclass(frozen=True, eq=False)
class _Crowd:
    starts_s: Floats
    ends_s: Floats

    def answer_s(self, span: Span) -> float:
        """The length of the cheer at a span's end, which may have swollen well before."""
        answers = (self.starts_s < span.end_s + _ANSWER_S) & (self.ends_s > span.end_s - _ANSWER_S / 3)
        return float((self.ends_s - self.starts_s)[answers].max(initial=0))

    def cheers(self, span: Span) -> bool:
        return self.answer_s(span) > 0

    def rises_to(self, span: Span) -> bool:
        return self.cheers(span) and self.answer_s(span) >= float(np.median(self.ends_s - self.starts_s))


def find_warm_ups(rallies: Sequence[Play], cheers: Sequence[Span], scoreboard: Scoreboard) -> list[Span]:
    crowd = _Crowd(np.array([c.start_s for c in cheers]), np.array([c.end_s for c in cheers]))
    bouts = [*_endless(rallies, crowd), *_easy(rallies, crowd), *_unscored(rallies, crowd, scoreboard)]
    bouts += _busy_opening(rallies, crowd)
    found: list[Span] = []
    for span in sorted(map(whole, bouts), key=lambda span: span.start_s):
        before = found.pop() if found and span.start_s < found[-1].end_s + _FETCH_S / 2 else span
        found.append(Span(before.start_s, max(before.end_s, span.end_s)))
    return found


def _endless(rallies: Sequence[Play], crowd: _Crowd) -> Iterator[list[Play]]:
    """Hitting that goes on for longer than a point does. In an edit of the best points, it all does."""
    bouts = runs(rallies, lambda before, after: after.start_s - before.end_s < _FEED_S)
    points = [rally for bout in bouts if whole(bout).length_s < _RARE_POINT_S for rally in bout]
    fullness, too_long_s = 1.0, _LONGEST_POINT_S
    if len(points) >= _FEWEST_POINTS:
        fullness = _fullness(points)
        too_long_s = float(np.clip(_OUTLIER * max(p.length_s for p in points), _RARE_POINT_S, too_long_s))
    has_crowd = fullness < _EDITED_FULLNESS and np.mean(list(map(crowd.cheers, points))) > 0.4
    for bout in bouts:
        longest = max(bout, key=lambda rally: rally.length_s)
        unbroken = longest.length_s > (_LONGEST_RECORD_S if crowd.rises_to(longest) else too_long_s)
        ignored = has_crowd and sum(map(crowd.cheers, bout)) <= (len(bout) - 1) / 4
        restarted = fullness < _LIVE_FULLNESS and len(bout) > _FEWEST_POINTS
        least_s = _SHORTEST_S if bout is bouts[0] or len(bout) > _FEWEST_POINTS else _LONGEST_POINT_S
        if unbroken or ((ignored or restarted) and whole(bout).length_s > least_s):
            yield bout


def _easy(rallies: Sequence[Play], crowd: _Crowd) -> Iterator[list[Play]]:
    """Much hitting with little running: the players aim at each other."""
    if len(rallies) <= _FEWEST_POINTS:
        return
    # By count, since a long knock-up would be its own yardstick by time.
    fought = np.quantile([rally.work for rally in rallies], 0.7)

    def is_easy(rally: Play) -> bool:
        return bool(rally.work < _EASY_SHARE * fought and not crowd.cheers(rally))

    def goes_on(before: Play, after: Play) -> bool:
        alike = all(is_easy(rally) or rally.length_s < _FRAGMENT_S for rally in (before, after))
        return alike and after.start_s - before.end_s < _FETCH_S and not crowd.cheers(before)

    yield from _outlasting(list(takewhile(is_easy, rallies)), rallies, crowd)
    for run in runs(rallies, goes_on):
        # The first point may be a short one, and so look easy.
        while len(run) > 1 and run[-1].length_s < min(run[-1].start_s - run[-2].end_s, 2 * _FRAGMENT_S):
            run.pop()
        opens = any(rally is run[0] for rally in rallies[:2])
        easy_s = sum(rally.length_s for rally in run if is_easy(rally))
        if easy_s > (_SHORTEST_S if opens else _LONGEST_POINT_S) and _is_fuller(run, rallies, 1.3):
            yield run


def _outlasting(opening: list[Play], rallies: Sequence[Play], crowd: _Crowd) -> Iterator[list[Play]]:
    """However it pauses, easy hitting at the start is no point if it outlasts every point that follows."""
    easy_s = sum(rally.length_s for rally in opening)
    while opening and opening[-1].length_s < 2 * _FRAGMENT_S:
        opening.pop()
    own_s, points_s = np.split([rally.length_s for rally in rallies], [len(opening)])
    if opening and easy_s > _SHORTEST_S and len(points_s) >= _MANY_POINTS and own_s.max() > points_s.max():
        yield list(rallies[: _until_the_start(len(opening), rallies, crowd)])


def _until_the_start(count: int, rallies: Sequence[Play], crowd: _Crowd) -> int:
    """A knock-up may have a few more bouts, if the pause after them is far longer than any before."""
    waits_s = pauses_s(rallies)
    for last in range(count, count + _FEWEST_POINTS):
        if crowd.cheers(rallies[last]) or waits_s[last - 1] >= _FETCH_S:
            break
        if waits_s[last] > _TAKING_PLACES * max(waits_s[:last]):
            return last + 1
    return count


def _unscored(rallies: Sequence[Play], crowd: _Crowd, scoreboard: Scoreboard) -> Iterator[list[Play]]:
    """What comes before the score is first shown, unless it is a match with another graphic."""
    opening = list(takewhile(scoreboard.is_missing, rallies))
    long_enough = sum(rally.length_s for rally in opening) > _SHORTEST_S / 2
    if long_enough and np.mean(list(map(crowd.cheers, opening))) < 0.3 and _is_fuller(opening, rallies, 1.1):
        yield opening


def _busy_opening(rallies: Sequence[Play], crowd: _Crowd) -> Iterator[list[Play]]:
    """More hitting than waiting, before a match that is mostly waiting. It needs no measure of effort."""
    if len(rallies) <= _FEWEST_POINTS:
        return
    ahead_s = np.cumsum(np.subtract([rally.length_s for rally in rallies], [0, *pauses_s(rallies)]))
    opening = list(rallies[: int(ahead_s.argmax()) + 1])
    if len(opening) < 2 or any(map(crowd.cheers, opening)) or not _is_fuller(opening, rallies, 2.0):
        return
    # The longest bout proves nothing: it may be the best point of the match.
    *others_s, longest_s = sorted(rally.length_s for rally in opening)
    outlasts = others_s[-1] > max(point.length_s for point in rallies[len(opening) :])
    if outlasts and sum(others_s) > _BUSY_OPENING_S / 2 and sum(others_s) + longest_s > _BUSY_OPENING_S:
        yield opening


def _is_fuller(run: Sequence[Play], rallies: Sequence[Play], times: float) -> bool:
    points = [rally for rally in rallies if not run[0].start_s <= rally.start_s <= run[-1].start_s]
    return len(points) >= _FEWEST_POINTS and _fullness(run) > max(0.55, times * _fullness(points))


def _fullness(rallies: Sequence[Play]) -> float:
    """The share of the time that is play, if every pause were of the usual length."""
    pause_s = np.median(pauses_s(rallies) or [0])
    length_s = np.mean([rally.length_s for rally in rallies])
    return float(length_s / (length_s + pause_s))
