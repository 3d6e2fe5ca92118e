"""Tells play from waiting, within the shots of a court.

The players' effort and the sound of hits speak for or against play at each step. The rallies are the
stretches that gain most in sum, where each rally has a price and a pause must follow it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reelrank.features.soundscape import Soundscape
from reelrank.features.tracks import Track
from reelrank.records import Floats, Mode, Span
from reelrank.segments.beat import LOUD_DB, Beat
from reelrank.segments.edges import Edges, widened
from reelrank.segments.effort import RESTING_STIR, Effort, efforts
from reelrank.segments.shots import Shot
from reelrank.segments.steps import STEP_S
from reelrank.segments.viterbi import best_stretches
from reelrank.spans import pauses_s

_ROOM_TO_WAIT_S = (8.0, 15.0)
"""A shorter shot has no room for waiting, whoever filmed it."""

_LONGEST_TAKE_S = 45.0
"""A longer shot was not begun or ended for one rally."""

_LEAST_WORK = 0.15
_AGAINST, _FOR = -2.5, 0.7
"""The bounds of what a second of picture can say, in doublings of effort."""

_FOLLOWING_PAN = 0.15
_READY_STEPS = 10
_AGREEMENT = (0.08, 0.2)
"""Hits that correlate with the effort by less are music, talk or other courts, and are not heard."""

_PROVEN_S = (20.0, 60.0)
_KINDS_DB = (0.0, -8.0, 5.0)
"""A loud hit speaks for play. A soft one, from the far end, breaks the silence. The loudest are serves."""

_USUAL_PAUSE_S, _PAUSE_S = 4.0, (1.6, 8.0)


@dataclass(frozen=True)
class Play(Span):
    shot: Shot = field(repr=False)
    work: float = 0.0
    """The players' mean effort."""

    @cached_property
    def tracks(self) -> list[Track]:
        return self.shot.tracks_during(self)


@dataclass(frozen=True)
class _Habits:
    shares: tuple[float, float]
    """Of the video's own brisk effort: this much is play, in a short shot and in a long one."""

    sure_work: float
    """And so is this much, whatever the rest of the video is like."""

    stirring: float
    """The least that a second says for play if anybody moves in it."""

    hit: float
    silence: float
    """What a second with a hit says for play, and a second without says against it."""

    price: float
    ready: float
    """Off the price of a rally that starts from rest, as every serve does."""

    edge: float
    """Off the price of one that opens or closes its shot, since people cut and record for the play."""

    serve_s: float
    last_shot_s: float
    """The server swings before anyone has to run, and a winner flies on after they give up."""


_HABITS = {
    # A director has cut most of the waiting. Commentary and crowds drown hits, so silence says nothing.
    "broadcast": _Habits(
        shares=(0.42, 0.42),
        sure_work=0.5,
        stirring=-0.5,
        hit=1.0,
        silence=0.0,
        price=1.3,
        ready=0.7,
        edge=0.7,
        serve_s=0.8,
        last_shot_s=0.6,
    ),
    "fixed": _Habits(
        shares=(0.3, 0.6),
        sure_work=1.0,
        stirring=_AGAINST,
        hit=2.6,
        silence=1.9,
        price=1.9,
        ready=1.0,
        edge=2.7,
        serve_s=0.3,
        last_shot_s=0.0,
    ),
}


def find_play(shots: Sequence[Shot], mode: Mode, soundscape: Soundscape) -> list[Play]:
    if not shots:
        return []
    habits, measured, beat = _HABITS[mode], efforts(shots), Beat.of(soundscape)
    brisk = float(np.quantile(np.concatenate([effort.work for effort in measured]), 0.85))
    seen = [_seen(shot, effort, brisk, habits) for shot, effort in zip(shots, measured, strict=True)]
    loud_db, trust = _calibrated(shots, beat, np.concatenate(seen))
    hit, silence = trust * habits.hit, trust * habits.silence

    def weighed(shot: Shot, effort: Effort, picture: Floats) -> tuple[Floats, Floats]:
        """What each step gains, and the price of a rally that starts there."""
        loud, soft, loudest = (beat.at(shot.steps["time_s"], loud_db + more_db) for more_db in _KINDS_DB)
        gains = STEP_S * (picture + hit * loud - silence * (1 - soft))
        edge = habits.edge * (shot.length_s < _LONGEST_TAKE_S)
        gains[[0, -1]] += edge * (np.array([picture[:8].max(), picture[-8:].max()]) > -1)
        resting = np.convolve(effort.stir < RESTING_STIR, np.ones(_READY_STEPS))[: len(gains)] / _READY_STEPS
        serves = np.diff(loudest, prepend=0).clip(min=0)
        price = min(habits.price + 1.5 * silence, 0.1 * shot.length_s)
        to_start = price - np.minimum(habits.ready * resting + 1.3 * silence * serves, 0.8 * price)
        return gains, np.array([to_start, np.zeros(len(gains))])

    edges = Edges(brisk, soundscape.cheers, beat.sure_s(loud_db) if trust > 0.5 else np.empty(0))
    cases = list(map(weighed, shots, measured, seen))

    def rallies(pause_s: float) -> Iterator[Play]:
        for shot, effort, (gains, prices) in zip(shots, measured, cases, strict=True):
            for first, last in best_stretches(gains, prices, round(pause_s / STEP_S)):
                if gains[first:last][1:-1].max(initial=0) <= 0:
                    continue
                # Where silence tells, the hits mark the serve and the last shot by themselves.
                rows = np.arange(first, last)
                if silence <= 1:
                    rows = widened(rows, effort, habits.serve_s, habits.last_shot_s)
                if len(rows) and (span := edges.trimmed(shot, rows, effort)):
                    yield Play(span.start_s, span.end_s, shot, float(effort.work[rows].mean()))

    # Table tennis resumes in five seconds and tennis in twenty, so a first pass learns this video's pace.
    gaps_s = pauses_s(rallies(_PAUSE_S[0]))
    pause_s = np.clip(0.6 * np.median(gaps_s), *_PAUSE_S) if len(gaps_s) > 3 else _USUAL_PAUSE_S
    return list(rallies(float(pause_s)))


def _seen(shot: Shot, effort: Effort, brisk: float, habits: _Habits) -> Floats:
    """What the picture says for play, a second."""
    length_s = 0 if shot.pan > _FOLLOWING_PAN else shot.length_s
    usual = min(brisk * np.interp(length_s, _ROOM_TO_WAIT_S, habits.shares), habits.sure_work)
    # An ace is the busiest moment of its shot, though nobody runs. A stroll has no such moment.
    stands_out = max(0.4 * effort.work.max(), 2 * np.quantile(effort.work, 0.2))
    least = max(np.clip(stands_out, usual / 2, usual), _LEAST_WORK)
    said = np.clip(np.log2(effort.work / least + 0.01), _AGAINST, _FOR)
    said = np.maximum(said, np.where(effort.stir > 2 * RESTING_STIR, habits.stirring, _AGAINST))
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
