"""When the ball was struck, from the hits that were heard, the swings that were seen, and the rhythm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import shift
from scipy.special import expit, logit

from reelrank.features.hits import NO_HITS, Hits
from reelrank.features.rhythm import Rhythm, fit_rhythm
from reelrank.features.sides import TICK_S, Side, smooth, ticks_s
from reelrank.features.swings import swing_scores
from reelrank.records import Floats, Span

_UNHEARD, _UNHEARD_IN_NOISE = 0.12, 0.5
"""The share of strokes that leave no hit: in quiet, and under speech or cheering."""

_UNSEEN = 0.15
_HIT_ODDS, _HIT_ODDS_IN_NOISE = 20.0, 3.0
_FEWEST_HITS_HZ, _PLENTY_OF_HITS_HZ = 0.2, 0.4
"""Between these, the microphone is far from the court, and silence says less."""

_SLOWEST_HZ, _SURE_ODDS, _MOST_LIFT = 0.5, 10.0, 30.0
"""No sport is slower, so this many of the strongest hits in play are surely strokes."""

_LAGS = (0, 2, 4)
"""Ticks by which the sound may trail the swings. Dubbing and distance delay it, and follow-throughs vary."""

_LOG_ODDS_OF_OWN_SOUND = 3.0
"""Before any evidence: one video in twenty has a sound track that is not its own."""


@dataclass(frozen=True, eq=False)
class _Rally:
    span: Span
    sides: Sequence[Side]
    hits: Hits

    @property
    def hit_ticks(self) -> NDArray[np.intp]:
        return (ticks_s(self.span)[:-1] + TICK_S / 2).searchsorted(self.hits.times_s)

    def seen_odds(self) -> Floats:
        odds = np.ones((len(ticks_s(self.span)), 2))
        for index, side in enumerate(self.sides):
            # Bounded, since a jump of a track from one person to another looks like a great swing.
            weights = np.exp(1.8 * np.tanh(swing_scores(side) / 1.5))
            odds[:, index] = _UNSEEN + (1 - _UNSEEN) * weights / weights.mean()
        return odds

    def heard_odds(self, noisy: Sequence[Span], nearness: float) -> Floats:
        times_s = ticks_s(self.span)
        in_noise = np.zeros(len(times_s), bool)
        for span in filter(self.span.overlaps, noisy):
            in_noise |= (times_s >= span.start_s) & (times_s <= span.end_s)
        audible = nearness * (1 - np.where(in_noise, _UNHEARD_IN_NOISE, _UNHEARD))
        ticks = self.hit_ticks
        # Where all is quiet a stroke is plain to hear, so a doubtful sound is rather a bounce.
        strengths = self.hits.strengths ** np.where(in_noise[ticks], 1, 2)
        gains = np.where(in_noise[ticks], _HIT_ODDS_IN_NOISE, _HIT_ODDS) * strengths / (1.15 - strengths)
        odds = 1 - audible
        odds[ticks] += audible[ticks] * gains
        return np.c_[odds, odds]

    def strokes_s(self, chances: Floats) -> tuple[float, ...]:
        """As many of the likeliest moments as are expected: a steadier count than the likeliest path's."""
        if not self.sides and not len(self.hits.clear_s):
            return ()
        times_s = ticks_s(self.span).clip(max=self.span.end_s)
        times_s[self.hit_ticks] = self.hits.times_s
        count = max(round(chances.sum()), 1)
        left, apart_s = smooth(chances, 0.07), min(0.3 * self.span.length_s / count, 0.4)
        chosen_s = set()
        for _ in range(count):
            chosen_s.add(time_s := float(times_s[left.argmax()]))
            left *= 1 - np.exp(-0.5 * ((times_s - time_s) / apart_s) ** 2)
        return tuple(sorted(chosen_s))


def find_strokes(
    played: Sequence[tuple[Span, Sequence[Side]]],
    hits: Hits,
    noisy: Sequence[Span],
    duration_s: float,
    tempo_s: float | None = None,
) -> list[tuple[float, ...]]:
    """The strokes of each rally of one video. Empty where nobody was seen and nothing was heard.

    `played` gives each rally with its sides, and `noisy` the speech and the cheering. `tempo_s` is the
    video's, if these are not all its rallies.
    """
    if not played:
        return []
    rallies = [_Rally(span, sides, hits.within(span)) for span, sides in played]
    seen = [rally.seen_odds() for rally in rallies]
    rhythm = fit_rhythm(seen, tempo_s)
    play_s = sum(rally.span.length_s for rally in rallies)
    rate_hz = sum(rally.hits.strengths.sum() for rally in rallies) / play_s
    if rate_hz >= _FEWEST_HITS_HZ:
        nearness = min(rate_hz / _PLENTY_OF_HITS_HZ, 1)
        heard = [rally.heard_odds(noisy, nearness) for rally in _calibrated(rallies, play_s)]
        fused, agreement = _fuse(heard, seen, tempo_s)
        # A picture with a rhythm of its own tells against hits that do not share it.
        agreement -= max(rhythm.log_evidence, 0)
        gathering = _gathering(hits, rallies, play_s / duration_s)
        if _LOG_ODDS_OF_OWN_SOUND + agreement + gathering > _disorder(heard):
            return list(map(_Rally.strokes_s, rallies, fused.chances))
    return list(map(_Rally.strokes_s, (replace(rally, hits=NO_HITS) for rally in rallies), rhythm.chances))


def _calibrated(rallies: Sequence[_Rally], play_s: float) -> list[_Rally]:
    """An echoing hall or a far microphone dulls every hit, so all are raised until the best are sure."""
    strengths = np.sort(np.concatenate([rally.hits.strengths for rally in rallies]))
    last_sure = strengths[-max(int(_SLOWEST_HZ * play_s), 1) :][0]
    lift = np.clip(np.log(_SURE_ODDS) - logit(last_sure), 0, np.log(_MOST_LIFT))
    return [replace(r, hits=Hits(r.hits.times_s, expit(logit(r.hits.strengths) + lift))) for r in rallies]


def _fuse(heard: Sequence[Floats], seen: Sequence[Floats], tempo_s: float | None) -> tuple[Rhythm, float]:
    """The best fit, and the log evidence that the picture adds. A picture that adds none is left out."""
    alone = fit_rhythm(heard, tempo_s)
    together = (
        fit_rhythm(
            [ear * shift(eye, (lag, 0), order=0, cval=1) for ear, eye in zip(heard, seen, strict=True)],
            tempo_s,
        )
        for lag in _LAGS
    )
    best = max(alone, *together, key=lambda rhythm: rhythm.log_evidence)
    return best, best.log_evidence - alone.log_evidence


def _gathering(hits: Hits, rallies: Sequence[_Rally], play_share: float) -> float:
    """The log evidence that hits come twice as often in the rallies as between them, and not as often."""
    inside = sum(len(rally.hits.clear_s) for rally in rallies)
    return float(inside * np.log(2) - len(hits.clear_s) * np.log1p(play_share))


def _disorder(heard: Sequence[Floats]) -> float:
    """The log evidence that hits fall at random. Order proves nothing: the next court has it too."""
    # The root allows for bounces and missed hits, which the sharp odds would punish too hard.
    return max(-fit_rhythm([root / root.mean() for root in map(np.sqrt, heard)]).log_evidence, 0)
