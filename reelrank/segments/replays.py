"""Finds the replays of a point, from other cameras and from the main one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reelrank.features.tracks import Track
from reelrank.records import Span
from reelrank.segments.court_view import marking
from reelrank.segments.glances import same_colour, spans_of
from reelrank.segments.play import Play
from reelrank.segments.scoreboard import Scoreboard
from reelrank.segments.shots import Shot
from reelrank.spans import within

_LATEST_S = 45.0
_SHORTEST_S = 3.0
_LONGEST_GAP_S = 3.1
_SPEEDS = np.geomspace(0.2, 1, 30)
_SLOW, _SLOWISH = 0.69, 0.8
"""Of the point's own pace. Without the score it takes less proof."""

_SAME_PATH = 0.3
"""Of how far the player strays."""

_SAME_PLACE, _LEAST_TRAVEL = 0.15, 0.25
"""In the player's heights."""

_MOST_SIGHTINGS = 60


def main_camera_replays(rallies: Sequence[Play], court: Sequence[Shot], scoreboard: Scoreboard) -> list[Shot]:
    """Court shots that retrace the point before in slow motion, or that follow it without the score."""
    found: list[Shot] = []
    in_shot: dict[Shot, list[Play]] = {}
    for rally in rallies:
        in_shot.setdefault(rally.shot, []).append(rally)
    point = None
    for shot in court:
        soon = point and shot.start_s < point.end_s + _LATEST_S and shot.length_s < _LATEST_S
        if point and soon and _repeats(shot, point, in_shot.get(shot, []), scoreboard):
            found.append(shot)
        elif shot in in_shot:
            point = in_shot[shot][-1]
    # A production that takes the score away for its replays does so for all.
    unscored = [scoreboard.is_missing(shot) for shot in found if shot in in_shot]
    return list(filter(scoreboard.is_missing, found)) if 2 * sum(unscored) >= max(len(unscored), 1) else found


def _repeats(shot: Shot, point: Play, played: Sequence[Play], scoreboard: Scoreboard) -> bool:
    """It takes two signs. Some productions hide the score in live points, and an ace is slow too."""
    unscored = scoreboard.is_missing(shot) and not scoreboard.is_missing(point)
    slow = all(play.work < (_SLOWISH if unscored else _SLOW) * point.work for play in played)
    if unscored == slow:
        return slow
    speed = _retraced_speed(shot, point)
    return speed is not None and (unscored or speed < _SLOW)


def _retraced_speed(shot: Shot, point: Play) -> float | None:
    """The speed at which the busiest player takes a path from the point again, if they do."""
    again, first = _busiest(shot.tracks, shot), _busiest(point.tracks, point)
    if not (again and first):
        return None
    chosen = np.flatnonzero(again.stir >= np.median(again.stir))
    chosen = chosen[:: 1 + len(chosen) // _MOST_SIGHTINGS]
    places, times_s = again.places[chosen], again.times_s[chosen] - again.times_s[chosen[0]]
    if times_s[-1] < _SHORTEST_S or places.std() < _LEAST_TRAVEL * again.height:
        return None
    starts_s = np.arange(max(point.start_s - 2, point.end_s - _LATEST_S), point.end_s, 0.1)[:, np.newaxis]
    paths = (np.interp(starts_s + speed * times_s, first.times_s, first.places) for speed in _SPEEDS)
    misses = [np.quantile(abs(path - places), 0.8, axis=1).min() for path in paths]
    same = min(misses) < min(_SAME_PATH * places.std(), _SAME_PLACE * again.height)
    return float(_SPEEDS[np.argmin(misses)]) if same else None


def _busiest(tracks: Sequence[Track], span: Span) -> Track | None:
    return max(tracks, key=lambda t: t.stir[within(t.times_s, [span])].sum() * t.height**2, default=None)


def replay_spans(
    glances: NDArray[np.void], court: Sequence[Shot], repeated: Sequence[Shot], scoreboard: Scoreboard
) -> list[Span]:
    """Every stretch that may be a replay. Its edges are as good as the glances are close: about a second."""
    times_s = glances["time_s"]
    away = ~within(times_s, court)
    replayed = away & (marking(glances) >= 0.9) & (glances["ground_share"] >= 0.4)
    replayed[replayed] = _on_same_ground(glances[replayed], court)
    # Where the score goes for replays, it also tells the close-ups of a replay from the live ones.
    if replayed.any() and scoreboard.shown[replayed].mean() < 0.5:
        replayed &= ~scoreboard.shown
        for span in spans_of(times_s, away & ~scoreboard.shown, bridge_s=0):
            rows = slice(*times_s.searchsorted((span.start_s, span.end_s)))
            replayed[rows] |= replayed[rows].any() and span.length_s < _LATEST_S
    return spans_of(times_s, replayed | within(times_s, repeated), bridge_s=_LONGEST_GAP_S)


def _on_same_ground(glances: NDArray[np.void], court: Sequence[Shot]) -> NDArray[np.bool_]:
    """A court in colours that the main camera did not just show belongs to another match."""
    before = np.searchsorted([shot.start_s for shot in court], glances["time_s"]) - 1
    return np.array(
        [
            row >= 0 and same_colour(court[row].layout.reshape(-1, 3), ground).any()
            for row, ground in zip(before, glances["ground"], strict=True)
        ],
        bool,
    )


def attach(
    replays: Sequence[Span], rallies: Sequence[Span], limits_s: Sequence[float]
) -> list[tuple[Span, ...]]:
    """The replays of each rally: those soon after it, and before its limit."""

    def after(rally: Span, limit_s: float) -> tuple[Span, ...]:
        soon = (r for r in replays if r.end_s > rally.end_s and r.start_s < rally.end_s + _LATEST_S)
        parts = (Span(max(r.start_s, rally.end_s), min(r.end_s, limit_s)) for r in soon)
        return tuple(part for part in parts if part.length_s >= _SHORTEST_S)

    return list(map(after, rallies, limits_s))
