"""Where strokes are likely, given how rallies go: the sides take turns, at a fairly even tempo.

A hidden semi-Markov model, solved by the forward-backward algorithm for each of several tempos.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax

from reelrank.features.sides import TICK_S
from reelrank.records import Floats

_TEMPOS_S = np.geomspace(0.4, 1.7, 12)
"""The usual time from one stroke to the next: from table tennis to squash."""

_LOG_PRIOR = log_softmax(-0.5 * (np.log(_TEMPOS_S / 1.05) / 0.4) ** 2)
_OWN_TEMPO = 0.1
"""The chance that a rally does not share the tempo of its video, as in a compilation of sports."""

_TEMPO_DOUBT = 0.1

_GAPS_S = TICK_S * np.arange(36, 2, -1)
_SERVE_S, _LAST_SHOT_S = 1.2, 1.2
"""A rally's span opens up to so long before its first stroke, and closes up to so long after its last."""

_FLIGHT_S = 0.7
"""The ball is seldom dead sooner after the last stroke, so a sound this late is rather its bounce."""

_DEAD_TIME_S = 0.65
"""Each further stretch of this length, at either end, is e times rarer."""

_REACH = round(_GAPS_S[0] / TICK_S)


def _gap_chances() -> Floats:
    """Tempos by gaps: mostly within a fifth of the tempo, but now and then a volley or a lob."""
    off = np.log(_GAPS_S / _TEMPOS_S[:, None])
    usual, odd = (np.exp(-0.5 * (off / spread) ** 2) / spread / _GAPS_S for spread in (0.2, 0.6))
    chances = 0.9 * usual + 0.1 * odd
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


_GAP_CHANCES = _gap_chances()


@dataclass(frozen=True, eq=False)
class Rhythm:
    log_evidence: float
    """How much better than chance the odds suit the way that rallies go."""

    chances: list[Floats]
    """For each rally, the chance of a stroke at each tick. Their sum is the expected count."""


def usual_tempo_s(strokes_s: Sequence[float]) -> float | None:
    """Of a video, from all its strokes."""
    gaps_s = np.diff(sorted(strokes_s))
    return float(np.median(gaps_s[in_play])) if (in_play := gaps_s <= _GAPS_S[0]).any() else None


def fit_rhythm(rallies: Sequence[Floats], tempo_s: float | None = None) -> Rhythm:
    """Takes, for each rally of one video, ticks by two sides: how far the evidence favours a stroke.

    `tempo_s` speaks for the video's other rallies, if these are not all.
    """
    others = -0.5 * (np.log(_TEMPOS_S / tempo_s) / _TEMPO_DOUBT) ** 2 if tempo_s else 0.0
    fits = [_fit(odds) for odds in rallies]
    total = _LOG_PRIOR + sum(evidence for evidence, _ in fits)
    chances = []
    for evidence, by_tempo in fits:
        expected = (1 - _OWN_TEMPO) * softmax(total - evidence + others) + _OWN_TEMPO * np.exp(_LOG_PRIOR)
        chances.append(softmax(np.log(expected) + evidence) @ by_tempo)
    return Rhythm(float(logsumexp(total)), chances)


def _fit(odds: Floats) -> tuple[Floats, Floats]:
    """For each tempo, the log evidence and the chance of a stroke at each tick."""
    times_s = TICK_S * (0.5 + np.arange(len(odds)))
    first, last = (-(times_s - edge_s).clip(min=0) / _DEAD_TIME_S for edge_s in (_SERVE_S, _LAST_SHOT_S))
    last -= 1.5 * (1 - times_s / _FLIGHT_S).clip(min=0)
    forward, backward, blind = _log_forward(
        np.stack([odds, odds[::-1], np.ones_like(odds)], axis=1), np.stack([first, last, first], axis=1)
    )
    total, by_chance = (logsumexp(run + last[::-1, None], axis=(1, 2)) for run in (forward, blind))
    chances = np.exp(forward + backward[:, ::-1] - total[:, None, None]) / odds
    return total - by_chance, chances.sum(axis=2)


def _log_forward(odds: Floats, log_starts: Floats) -> Floats:
    """Runs by tempos by ticks by sides: the weight of all the ways that lead to a stroke there.

    Takes ticks by runs, with sides last. Rescales as it goes, since a long rally would overflow.
    """
    ticks, runs = log_starts.shape
    weights = np.zeros((runs, len(_TEMPOS_S), _REACH + ticks, 2))
    logs = np.empty((runs, len(_TEMPOS_S), ticks, 2))
    log_scale = np.zeros((runs, len(_TEMPOS_S), 1))
    for tick in range(ticks):
        answers = (_GAP_CHANCES[:, None] @ weights[:, :, tick : tick + len(_GAPS_S)])[:, :, 0, ::-1]
        serves = np.exp(log_starts[tick, :, None, None] - log_scale)
        weights[:, :, _REACH + tick] = now = odds[tick, :, None] * (serves + answers)
        logs[:, :, tick] = np.log(now) + log_scale
        if tick % _REACH == _REACH - 1:
            recent = weights[:, :, tick + 1 : tick + 1 + _REACH]
            greatest = recent.max(axis=(2, 3), keepdims=True)
            recent /= greatest
            log_scale += np.log(greatest[..., 0])
    return logs
