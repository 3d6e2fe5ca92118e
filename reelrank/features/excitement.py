"""Excited speech, told from the calm voice of the same commentator in the same video."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reelrank.features.phrases import Phrase
from reelrank.records import Span

RAISED = 2 ** (4 / 12)
"""Four semitones. The phrases of a calm speaker stay within about two of their middle."""

RAISED_DOUBT = 2 ** (1.5 / 12)
STRAINED_DB = 5.0
STRAINED_DOUBT_DB = 3.0
VOICED_FRAMES = 12
VOICED_DOUBT_FRAMES = 6
"""The pitch of fewer frames is as often the crowd's as the voice's."""

SETTLE_S = 4.0
"""How long after a cheer a commentator may still be carried away."""

ENOUGH_PHRASES = 5
SECOND_VOICE_SHARE = 0.1
SECOND_VOICE_DOUBT = 1.6


@dataclass(frozen=True)
class Voice:
    """How someone sounds when calm."""

    pitch_hz: float
    effort_db: float
    proof: float = math.inf
    """How many phrases show that there is such a person, as a share of how many leave no doubt."""


def calm_voices(phrases: Sequence[Phrase], cheers: Sequence[Span]) -> list[Voice]:
    """The lowest calm voice, and a clearly higher one if two people may share the commentary."""
    in_lulls = [
        phrase
        for phrase in phrases
        if not any(
            cheer.start_s < phrase.end_s and phrase.start_s < cheer.end_s + SETTLE_S for cheer in cheers
        )
    ]
    # Lulls hold the least excitement, but a few of them can mislead, so the lower estimate stands.
    samples = [phrases, in_lulls] if len(in_lulls) >= ENOUGH_PHRASES else [phrases]
    first = min((_middle(_lowest_group(sample)) for sample in samples), key=lambda voice: voice.pitch_hz)
    # Speech that is high without strain or occasion is someone else's.
    others = [p for p in in_lulls if p.pitch_hz > first.pitch_hz * RAISED and not _strained(p, [first])]
    if not others:
        return [first]
    second, needed = _largest_group(others), max(2 * ENOUGH_PHRASES, SECOND_VOICE_SHARE * len(in_lulls))
    return [first, replace(_middle(second), proof=len(second) / needed)]


def is_excited(phrase: Phrase, voices: Sequence[Voice], strictness: float = 0.0) -> bool:
    """Raised for every voice, or raised for one of them and too strained to be the other's calm.

    `strictness`, from -1 to 1, moves each threshold across the range in which it is in doubt.
    """
    if phrase.voiced_frames < VOICED_FRAMES + VOICED_DOUBT_FRAMES * strictness:
        return False
    voices = [voice for voice in voices if voice.proof >= SECOND_VOICE_DOUBT ** -(1 + strictness)]
    raised = [phrase.pitch_hz > voice.pitch_hz * RAISED * RAISED_DOUBT**strictness for voice in voices]
    return all(raised) or (any(raised) and _strained(phrase, voices, strictness))


def _strained(phrase: Phrase, voices: Sequence[Voice], strictness: float = 0.0) -> bool:
    needed_db = STRAINED_DB + STRAINED_DOUBT_DB * strictness
    return all(phrase.effort_db > voice.effort_db + needed_db for voice in voices)


def _lowest_group(phrases: Sequence[Phrase]) -> list[Phrase]:
    # Even if most of the speech is excited or another's, the lowest tenth is this voice when calm.
    low_hz = np.quantile([phrase.pitch_hz for phrase in phrases], 0.1)
    return [phrase for phrase in phrases if phrase.pitch_hz <= low_hz * RAISED]


def _largest_group(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Lulls hold more calm speech than excited, and more of a commentator than of a stray voice."""
    pitches_hz = np.sort([phrase.pitch_hz for phrase in phrases])
    low_hz = pitches_hz[
        (pitches_hz.searchsorted(pitches_hz * RAISED, "right") - np.arange(len(phrases))).argmax()
    ]
    return [phrase for phrase in phrases if low_hz <= phrase.pitch_hz <= low_hz * RAISED]


def _middle(phrases: Sequence[Phrase]) -> Voice:
    # The median of so few phrases leaps when one of them comes or goes.
    return Voice(*np.mean([(phrase.pitch_hz, phrase.effort_db) for phrase in phrases], axis=0).tolist())
