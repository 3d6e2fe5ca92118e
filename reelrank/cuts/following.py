"""Tests a seed pixel by pixel, and follows it both ways for as long as the two videos change alike."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from reelrank.cuts.film import Pictures
from reelrank.cuts.seeds import WINDOW_S, Seed, levelled
from reelrank.records import Floats, Span

_STEP_S = 0.25
_NOISE = 0.02
"""Of the picture's contrast. Encoders change a still picture by about so much."""

_QUIET = 0.5
_PROMISING = 0.35
_AGREEING = 0.6
_SURE = 0.75
_LEAST_EVIDENCE_S = 0.4
_LAPSE_S = 0.6
"""Following ends when so much evidence has been lost since the best point."""

_STRIDE = 16
_LONGEST_STILL_S = 20


@dataclass(frozen=True)
class Trail(Span):
    """A stretch of the edit that plays the match as its seed says."""

    seed: Seed
    evidence_s: float

    def in_match_s(self, edit_s: float) -> float:
        return self.seed.match_s + (edit_s - self.seed.edit_s) * self.seed.speed


def follow(seed: Seed) -> Trail | None:
    for shifts_s in (np.linspace(-0.16, 0.16, 5), np.linspace(-0.06, 0.06, 5)):
        agreement, seed = max(
            (
                _in_step(replace(seed, framing=framing), shifts_s)
                for framing in {seed.framing.aligned(seed.match_s, seed.edit_s): 0, seed.framing: 0}
            ),
            key=lambda pair: pair[0],
        )
        if agreement < _PROMISING:
            return None
    if agreement < _SURE:
        return None
    (before_s, earlier), (after_s, later) = _reach(seed, -1), _reach(seed, 1)
    if earlier + later < _LEAST_EVIDENCE_S:
        return None
    start_s, end_s = seed.in_edit_s(seed.match_s + np.array([-before_s, after_s])).tolist()
    return Trail(start_s, end_s, seed, earlier + later)


def _in_step(seed: Seed, shifts_s: Floats) -> tuple[float, Seed]:
    """The best of these shifts in time and, in slow motion, of slightly other speeds."""
    times_s = seed.match_s + np.arange(-WINDOW_S / 2, WINDOW_S / 2 + _STEP_S / 2, _STEP_S)
    in_match = _changes(seed.framing.of_match(times_s))

    def tried(guess: Seed) -> tuple[float, Seed]:
        agreement, weight = _compare(in_match, _changes(guess.framing.of_edit(guess.in_edit_s(times_s))))
        return float(agreement @ weight / max(weight.sum(), len(weight) / 2)), guess

    guesses = [replace(seed, edit_s=seed.edit_s + shift_s / seed.speed) for shift_s in shifts_s.tolist()]
    best = max(map(tried, guesses), key=lambda pair: pair[0])
    if seed.speed == 1:
        return best
    guesses = [replace(best[1], speed=seed.speed * (1 + 0.7 * shift_s)) for shift_s in shifts_s.tolist()]
    return max(map(tried, guesses), key=lambda pair: pair[0])


def _reach(seed: Seed, direction: int) -> tuple[float, float]:
    """How far from the seed the evidence is greatest, and that evidence."""
    framing, gains = seed.framing, [0.0]
    for first in count(0, _STRIDE):
        times_s = seed.match_s + direction * _STEP_S * np.arange(first, first + _STRIDE + 1)
        edit_s = seed.in_edit_s(times_s)
        agreement, weight = _compare(_changes(framing.of_match(times_s)), _changes(framing.of_edit(edit_s)))
        inside = (np.minimum(times_s, edit_s) >= 0) & (times_s <= framing.match.duration_s)
        inside &= edit_s <= framing.edit.duration_s
        gains += np.where(inside[1:], (agreement - _AGREEING) * weight * _STEP_S, -np.inf).tolist()
        evidence = np.cumsum(gains)
        lapsed = np.flatnonzero(np.maximum.accumulate(evidence) - evidence > _LAPSE_S)
        steps = int(evidence[: lapsed[0] if len(lapsed) else None].argmax())
        if len(lapsed) or (len(evidence) - steps) * _STEP_S > _LONGEST_STILL_S:
            break
    return steps * _STEP_S, float(evidence[steps])


def _changes(pictures: Pictures) -> Pictures:
    """From each picture to the next. The root lets a far player count beside a near one, or a caption."""
    changes = np.diff(levelled(pictures), axis=0).reshape(len(pictures) - 1, -1)
    return np.asarray(np.copysign(np.sqrt(np.maximum(np.abs(changes) - _NOISE, 0)), changes), np.float32)


def _compare(these: Pictures, those: Pictures) -> tuple[Floats, Floats]:
    """For each step, how alike the changes are, and from 0 to 1 whether anything moves."""
    energies = np.array([np.einsum("ij,ij->i", each, each) for each in (these, those)], float)
    agreement = np.einsum("ij,ij->i", these, those) / np.sqrt(energies.prod(axis=0) + 1e-9)
    energy = energies.max(axis=0)
    return agreement, energy**2 / (energy**2 + _QUIET**2)
