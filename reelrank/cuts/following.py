"""Tests a seed pixel by pixel, and follows it both ways for as long as the two videos change alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from reelrank.cuts.film import Pictures
from reelrank.cuts.seeds import WINDOW_S, Seed, levelled
from reelrank.records import Floats, Span

_STEP_S = 0.25
_NOISE = 0.02
"""Of the picture's contrast. Encoders change a still picture by about so much."""

_SHIFTS_S = ((-0.16, -0.08, 0.08, 0.16), (-0.06, -0.03, 0.03, 0.06))
_QUIET = 0.5
_UNLIKE = 0.2
_MOST_COVERED = 0.4
_PROMISING = 0.35
_AGREEING = 0.6
"""A step that agrees better is evidence for a trail, and one that agrees worse is evidence against."""

_SURE = 0.75
"""Two like pans over one court agree up to about 0.7."""

_ACE_STEPS = 5
_CLOSER = 0.1
_LEAST_EVIDENCE_S = 0.3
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
    for shifts_s in _SHIFTS_S:
        agreement, seed = _in_step(seed, shifts_s)
        if agreement < _PROMISING:
            return None
    if agreement < _SURE:
        return None
    (before_s, earlier), (after_s, later) = _reach(seed, -1), _reach(seed, 1)
    if earlier + later < _LEAST_EVIDENCE_S:
        return None
    start_s, end_s = seed.in_edit_s(seed.match_s + np.array([-before_s, after_s])).tolist()
    return Trail(start_s, end_s, seed, earlier + later)


def _in_step(seed: Seed, shifts_s: Sequence[float]) -> tuple[float, Seed]:
    """The best agreement, by aligning the pictures, shifting in time, and varying a slow motion's speed."""
    times_s = seed.match_s + np.arange(-WINDOW_S / 2, WINDOW_S / 2 + _STEP_S / 2, _STEP_S)
    of_match = cache(lambda framing: framing.of_match(times_s))

    def best(guesses: Iterable[Seed], so_far: tuple[float, Seed]) -> tuple[float, Seed]:
        for guess in guesses:
            mean = _overall(
                *_compare(of_match(guess.framing), guess.framing.of_edit(guess.in_edit_s(times_s)))
            )
            so_far = (mean, guess) if mean > so_far[0] else so_far
        return so_far

    aligned = replace(seed, framing=seed.framing.aligned(seed.match_s, seed.edit_s))
    _, seed = found = best([seed, aligned], (0, seed))
    _, seed = found = best(
        (replace(seed, edit_s=seed.edit_s + each / seed.speed) for each in shifts_s), found
    )
    if seed.speed == 1 or found[0] < _PROMISING:
        return found
    return best((replace(seed, speed=seed.speed * (1 + 0.7 * each)) for each in shifts_s), found)


def _overall(agreement: Floats, weight: Floats) -> float:
    """The mean where anything moves. An ace is shorter than the window, so a closer fit of part will do."""
    whole = agreement @ weight / max(weight.sum(), len(weight) / 2)
    part = np.convolve(agreement * weight, np.ones(_ACE_STEPS), "valid").max() / _ACE_STEPS
    return float(max(whole, part - _CLOSER))


def _reach(seed: Seed, direction: int) -> tuple[float, float]:
    """How far from the seed the evidence is greatest, and that evidence."""
    framing, gains = seed.framing, [0.0]
    for first in count(0, _STRIDE):
        times_s = seed.match_s + direction * _STEP_S * np.arange(first, first + _STRIDE + 1)
        edit_s = seed.in_edit_s(times_s)
        agreement, weight = _compare(framing.of_match(times_s), framing.of_edit(edit_s))
        inside = (np.minimum(times_s, edit_s) >= 0) & (times_s <= framing.match.duration_s)
        inside &= edit_s <= framing.edit.duration_s
        gains += np.where(inside[1:], (agreement - _AGREEING) * weight * _STEP_S, -np.inf).tolist()
        evidence = np.cumsum(gains)
        lapsed = np.flatnonzero(np.maximum.accumulate(evidence) - evidence > _LAPSE_S)
        steps = int(evidence[: lapsed[0] if len(lapsed) else None].argmax())
        if len(lapsed) or (len(evidence) - steps) * _STEP_S > _LONGEST_STILL_S:
            break
    return steps * _STEP_S, float(evidence[steps])


def _compare(in_match: Pictures, in_edit: Pictures) -> tuple[Floats, Floats]:
    """For each step, how alike the changes are, and from 0 to 1 whether anything moves."""
    seen = ~_covered(in_match, in_edit)
    these, those = _changes(in_match[:, None, seen]), _changes(in_edit[:, None, seen])
    energies = np.array([np.einsum("ij,ij->i", each, each) for each in (these, those)], float)
    agreement = np.einsum("ij,ij->i", these, those) / np.sqrt(energies.prod(axis=0) + 1e-9)
    energy = energies.max(axis=0)
    return agreement, energy**2 / (energy**2 + _QUIET**2)


def _covered(in_match: Pictures, in_edit: Pictures) -> NDArray[np.bool_]:
    """Logos and captions: where the edit stands still over a match that moves, and never looks like it."""
    still = np.ptp(in_edit, axis=0) < 0.4 * np.ptp(in_match, axis=0)
    covered = still & (np.abs(levelled(in_match) - levelled(in_edit)).min(axis=0) > _UNLIKE)
    return np.asarray(covered & (covered.mean() < _MOST_COVERED))


def _changes(pictures: Pictures) -> Pictures:
    """From each picture to the next. The root lets a far player count beside a near one."""
    changes = np.diff(levelled(pictures), axis=0).reshape(len(pictures) - 1, -1)
    return np.asarray(np.copysign(np.sqrt(np.maximum(np.abs(changes) - _NOISE, 0)), changes), np.float32)
