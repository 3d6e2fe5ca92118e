"""What the players' effort and the sound of hits say for or against play, at each step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reelrank.records import Floats, Span
from reelrank.segments.beat import LOUD_DB, Beat
from reelrank.segments.cues import read_cues
from reelrank.segments.effort import RESTING_STIR, Effort, efforts
from reelrank.segments.habits import AGAINST, FOR, Habits
from reelrank.segments.shots import Shot
from reelrank.segments.steps import STEP_S
from reelrank.spans import within

_ROOM_TO_WAIT_S = (8.0, 15.0)
"""A shorter shot has no room for waiting, whoever filmed it."""

_LONGEST_TAKE_S = 45.0
"""A longer shot was not begun or ended for one rally."""

_LEAST_WORK = 0.15
_FOLLOWING_PAN = 0.15
_READY_STEPS = 10
_AGREEMENT = (0.08, 0.2)
"""Hits that correlate with the effort by less are music, talk or other courts, and are not heard."""

_PROVEN_S = (20.0, 60.0)
_KINDS_DB = (0.0, -8.0, 5.0)
"""A loud hit speaks for play. A soft one, from the far end, breaks the silence. The loudest are serves."""

_CUES = (1.6, 0.4)
"""What their log odds count for, without hits and with them."""

_CUES_BIAS, _CUES_BOUNDS = 1.0, (-3.3, 2.0)
_EDGE_SHARE, _EDGE_BOUNDS = 0.03, (-2.0, 6.0)
"""About this share of a match's steps lie at a serve, and as many at a rally's end. They cost nothing."""

_EDGE_WEIGHTS = np.array([[1.0], [1.5]])
_BUSY_SHARES = (0.5, 0.7)
"""Cues tell what departs from the usual, so they count less and then not at all as play becomes the usual."""

_TELLING = (1.5, 4.0)
"""How much higher the cues' log odds must be in play than between points, to count at all and in full."""


@dataclass(frozen=True, eq=False)
class Case:
    """The case for play in one shot."""

    shot: Shot
    effort: Effort
    gains: Floats
    prices: Floats
    """Two rows: that of a rally which starts at each step, and of one which ends with it."""

    is_exact: bool
    """Whether it marks the serve and the last shot, or only the running between them."""

    def with_cues(self, likely: Sequence[Span], trust: float) -> Self:
        """Cues stand in for the sound in a long take. Their level is set by the rallies that are likely
        without them, and they count only as far as they tell those from the rest.
        """
        playing = within(self.shot.steps["time_s"], likely)
        suits = np.interp(playing.mean(), _BUSY_SHARES, (1, 0))
        if self.shot.length_s < _LONGEST_TAKE_S or not (suits and playing.any() and self.shot.tracks):
            return self
        odds, *edges = read_cues(self.shot, self.effort)
        waits, plays = odds[~playing].mean(), odds[playing].mean()
        weight = suits * np.interp(trust, (0, 1), _CUES) * np.interp(plays - waits, _TELLING, (0, 1))
        gains = STEP_S * (odds - (waits + plays) / 2 - _CUES_BIAS).clip(*_CUES_BOUNDS)
        prices = (np.quantile(edges, 1 - _EDGE_SHARE, axis=1, keepdims=True) - edges).clip(*_EDGE_BOUNDS)
        return replace(
            self,
            gains=self.gains + weight * gains,
            prices=self.prices + weight * prices * _EDGE_WEIGHTS,
            is_exact=self.is_exact or bool(weight > _CUES[1]),
        )


@dataclass(frozen=True, eq=False)
class Evidence:
    cases: list[Case]
    brisk: float
    """The effort of the video's brisk moments."""

    hits_s: Floats
    """To trim by. Empty if they do not go with the picture, or if silence has marked the edges already."""

    trust: float
    """In the hits, from 0 to 1."""


def weigh(shots: Sequence[Shot], habits: Habits, beat: Beat) -> Evidence:
    measured = efforts(shots)
    brisk = float(np.quantile(np.concatenate([effort.work for effort in measured]), 0.85))
    seen = [_seen(shot, effort, brisk, habits) for shot, effort in zip(shots, measured, strict=True)]
    loud_db, trust = _calibrated(shots, beat, np.concatenate(seen))
    hit, silence = trust * habits.hit, trust * habits.silence

    def weighed(shot: Shot, effort: Effort, picture: Floats) -> Case:
        loud, soft, loudest = (beat.at(shot.steps["time_s"], loud_db + more_db) for more_db in _KINDS_DB)
        gains = STEP_S * (picture + hit * loud - silence * (1 - soft))
        edge = habits.edge * (shot.length_s < _LONGEST_TAKE_S)
        gains[[0, -1]] += edge * (np.array([picture[:8].max(), picture[-8:].max()]) > -1)
        resting = np.convolve(effort.stir < RESTING_STIR, np.ones(_READY_STEPS))[: len(gains)] / _READY_STEPS
        serves = np.diff(loudest, prepend=0).clip(min=0)
        price = min(habits.price + 1.5 * silence, 0.1 * shot.length_s)
        to_start = price - np.minimum(habits.ready * resting + 1.3 * silence * serves, 0.8 * price)
        return Case(shot, effort, gains, np.array([to_start, np.zeros(len(gains))]), is_exact=silence > 1)

    hits_s = beat.sure_s(loud_db) if trust > 0.5 and silence <= 1 else np.empty(0)
    return Evidence(list(map(weighed, shots, measured, seen)), brisk, hits_s, trust)


def _seen(shot: Shot, effort: Effort, brisk: float, habits: Habits) -> Floats:
    """What the picture says for play, a second."""
    length_s = 0 if shot.pan > _FOLLOWING_PAN else shot.length_s
    usual = min(brisk * np.interp(length_s, _ROOM_TO_WAIT_S, habits.shares), habits.sure_work)
    # An ace is the busiest moment of its shot, though nobody runs. A stroll has no such moment.
    stands_out = max(0.4 * effort.work.max(), 2 * np.quantile(effort.work, 0.2))
    least = max(np.clip(stands_out, usual / 2, usual), _LEAST_WORK)
    said = np.clip(np.log2(effort.work / least + 0.01), AGAINST, FOR)
    said = np.maximum(said, np.where(effort.stir > 2 * RESTING_STIR, habits.stirring, AGAINST))
    # A camera that swings after the ball loses the players, which is no sign of rest.
    return np.where(shot.steps["pan"] > _FOLLOWING_PAN, said.clip(min=0), said)


def _calibrated(shots: Sequence[Shot], beat: Beat, seen: Floats) -> tuple[float, float]:
    """The loudness of the hits that go best with the picture, and from 0 to 1 how far to trust them."""

    def agreement(loud_db: float) -> float:
        heard = np.concatenate([beat.at(shot.steps["time_s"], loud_db) for shot in shots])
        return float(np.corrcoef(seen, heard)[0, 1]) if np.ptp(seen) and np.ptp(heard) else 0.0

    agreements = {loud_db: agreement(loud_db) for loud_db in LOUD_DB}
    loud_db = max(agreements, key=agreements.__getitem__)
    proven = np.interp(len(seen) * STEP_S, _PROVEN_S, (0, 1))
    return loud_db, float(proven * np.interp(agreements[loud_db], _AGREEMENT, (0, 1)))
