"""Learns which of a video's views is the one that live play is shown from.

Every racquet sport is filmed the same way: from one calm camera behind a baseline, wide enough for the
whole court. No cue holds on all footage, so each adds points, and views then compete within the video.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reelrank.records import Floats
from reelrank.segments.glances import SAME_VIEW_LEVELS, layout_changes, layout_distances, same_colour
from reelrank.segments.shots import Shot
from reelrank.segments.subjects import Recognise

CALM_PAN = 0.05
"""Picture heights a second. A hand-held camera that is not following anything stays under this."""

_LEAST_POINTS = 4.3
_SURE_POINTS = 6.75
"""Enough even for a camera that pans: it takes the whole court from high up, and small players."""

_PLAIN_POINTS = 7.0
_MOST_PLAYERS = 4
_LIKELY_PLAY, _SURE_PLAY = 0.45, 0.75
"""What the image model must give a view that has the points, and one that has not."""

_LEFT_RUNNING_S = 30.0
_LEAST_HELD_SHARE = 0.06
_LEAST_ACROSS = 0.45
"""A net, a baseline or a table: about a third of the width of a wide picture."""

_LEAST_ALONG = 0.1
_SHORTEST_SHOT_S = 1.2
_ESTABLISHED_S = 4.0
"""A view that is shown for less is no yardstick for the others."""


@dataclass(frozen=True)
class _Rival:
    shot: Shot
    points: float
    """Up to 8.75."""

    returns: float
    """Up to 2 more, for a calm view that the director keeps coming back to."""

    shown_s: float
    """The length of all the shots with this view."""

    @property
    def total(self) -> float:
        return self.points + self.returns

    @property
    def is_plain(self) -> bool:
        """No other sport looks like this. Team sports have such lines, but more players."""
        return self.points >= _PLAIN_POINTS and bool(np.median(self.shot.in_sight) <= _MOST_PLAYERS)

    def stands_beside(self, best: "_Rival") -> bool:
        if best.shown_s < _ESTABLISHED_S:
            return True
        if self.shot.pan > max(CALM_PAN, 3 * best.shot.pan):
            return self.points >= _SURE_POINTS or (best.returns < 1 and best.total - self.total < 0.75)
        # A lesser view of the same ground is a second camera. One of another court is another match.
        elsewhere = not same_colour(self.shot.ground, best.shot.ground)
        leeway = 1.5 + 1.5 * elsewhere * np.median(height_of_view(self.shot.glances))
        return bool(best.points - self.points < leeway)


def marking(glances: NDArray[np.void]) -> Floats:
    """From 0 to 1: lines both ways, as a court has and a fence or a horizon has not."""
    return _ramp(np.sqrt(glances["across"] * glances["along"]), 0.3, 1.5)


def height_of_view(glances: NDArray[np.void]) -> Floats:
    """From 0, at the side of the court or level with it, to 1, high behind a baseline."""
    return _ramp(glances["receding"], 0.2, 1.2)


def may_show_play(keyframes: NDArray[np.void]) -> NDArray[np.bool_]:
    """The first look's verdict on each keyframe. It errs towards yes, which costs only time."""
    points = _picture_points(keyframes)
    best = np.quantile(points, 0.93)
    moves = layout_changes(keyframes)
    held = np.minimum(np.r_[np.inf, moves], np.r_[moves, np.inf]) < SAME_VIEW_LEVELS / 2
    likely, promising = held & (points >= 1), points >= best - 1
    # Where the best views are never held, the main camera pans, or a crop follows the ball.
    if (likely & promising).mean() < _LEAST_HELD_SHARE:
        likely |= promising
    return np.asarray(layout_distances(keyframes, keyframes[likely]) < SAME_VIEW_LEVELS)


def court_shots(shots: Sequence[Shot], duration_s: float, subject: Recognise) -> list[Shot]:
    """The shots from the main camera of each court in the video, in order.

    `subject` is asked once about each view that lines and motion leave in doubt.
    """
    accepted: list[Shot] = []
    judged: list[Shot] = []

    def consider(shot: Shot, least_play: float, *, unasked: bool) -> None:
        """`unasked` is the verdict where there is nobody to ask."""
        if alike := next(filter(shot.shows_view_of, judged), None):
            plays = alike in accepted
        else:
            seen = subject(shot)
            plays = seen.play >= least_play if seen else unasked
            judged.append(shot)
        if plays:
            accepted.append(shot)

    best = None
    for rival in sorted(_rivals(shots, duration_s), key=lambda rival: -rival.total):
        if best and not rival.stands_beside(best):
            continue
        if rival.is_plain:
            accepted.append(rival.shot)
            judged.append(rival.shot)
        else:
            consider(rival.shot, _LIKELY_PLAY, unasked=True)
        best = best or (rival if accepted else None)

    # A hall's lines may be faint, and a table has hardly any. Such a camera is at least left running.
    if not (best and best.is_plain):
        for shot in sorted(shots, key=lambda shot: -shot.length_s):
            left_running = shot.length_s > min(_LEFT_RUNNING_S, 0.4 * duration_s)
            if left_running and shot.tracks and shot not in accepted:
                consider(shot, _SURE_PLAY, unasked=False)
    if not accepted:
        return []
    known = np.concatenate([shot.glances for shot in accepted])
    return [shot for shot in shots if np.median(layout_distances(shot.glances, known)) < SAME_VIEW_LEVELS]


def _rivals(shots: Sequence[Shot], duration_s: float) -> list[_Rival]:
    possible = [shot for shot in shots if _is_possible(shot)]
    layouts = np.array([shot.layout for shot in possible])
    lengths_s = np.array([shot.length_s for shot in possible])
    rivals = []
    for shot, layout in zip(possible, layouts, strict=True):
        alike = abs(layouts - layout).mean(axis=1) < SAME_VIEW_LEVELS
        shown_s = lengths_s[alike].sum()
        dwelling = min(shown_s / np.clip(duration_s / 2, 8, 40), 1)
        returns = 2 * float(_ramp(alike.sum(), 1, 6)) if shot.pan < CALM_PAN else 0.0
        rivals.append(_Rival(shot, _shot_points(shot) + dwelling, returns, shown_s))
    return [rival for rival in rivals if rival.total >= _LEAST_POINTS]


def _is_possible(shot: Shot) -> bool:
    across, along = np.median(shot.glances["across"]), np.median(shot.glances["along"])
    marked = across > _LEAST_ACROSS and along > _LEAST_ALONG
    return bool(marked and shot.length_s >= _SHORTEST_SHOT_S and shot.tracks)


def _picture_points(glances: NDArray[np.void]) -> Floats:
    return 2 * marking(glances) + 1.5 * height_of_view(glances) + _ramp(glances["ground_share"], 0.3, 0.7)


def _shot_points(shot: Shot) -> float:
    stillness = _ramp(-np.log(shot.pan + 1e-6), -np.log(6 * CALM_PAN), -np.log(CALM_PAN / 3))
    smallness = _ramp(-np.median(shot.steps["movers"]["height"][:, 0]), -0.7, -0.3)
    company = _ramp((shot.in_sight > 1).sum() / len(shot.steps), 0.1, 0.5)
    return float(np.median(_picture_points(shot.glances)) + 1.5 * stillness + smallness + 0.75 * company)


def _ramp(values: ArrayLike, low: float, high: float) -> Floats:
    return np.clip((np.asarray(values, np.float64) - low) / (high - low), 0, 1)
