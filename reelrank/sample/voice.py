"""A commentator who speaks no language: a glottal source through moving formants."""

import numpy as np
from scipy.signal import istft, lfilter, stft

from reelrank.records import Floats

RATE_HZ = 24_000
CALM_PITCH_HZ = 112.0

# The first three formants in hertz, near those of a man's vowels and nasals.
_VOWELS = (
    (730, 1090, 2440),
    (530, 1840, 2480),
    (290, 2250, 2950),
    (570, 840, 2410),
    (660, 1720, 2410),
    (390, 1990, 2550),
    (440, 1020, 2240),
    (500, 1400, 2450),
)
_CLOSURES = ((250, 900, 2200), (260, 1700, 2600), (330, 1150, 2700), (280, 2000, 2500))
_BANDWIDTHS_HZ = (80, 100, 140, 220, 300)
_HIGH_FORMANTS_HZ = (3400, 4400)
_WINDOW, _HOP = 512, 128


def speak(rng: np.random.Generator, length_s: float, pitch_hz: float, effort: float) -> Floats:
    """Speech with a root mean square of 1. At `effort` 1 it is shouted: brighter, with the jaw wider."""
    times_s = np.arange(round(length_s * RATE_HZ)) / RATE_HZ
    knots = _syllables(rng, length_s)

    def track(column: int, at_s: Floats = times_s) -> Floats:
        return np.interp(at_s, knots[:, 0], knots[:, column])

    # Pitch falls over a phrase, rises on stressed syllables, and is never quite steady.
    jitter = np.interp(times_s, times_s[::240], rng.normal(0, 0.008, len(times_s[::240])))
    contour = track(3) * (1.07 - 0.14 * times_s / length_s) + jitter
    cycle = np.cumsum(pitch_hz * contour / contour.mean()) / RATE_HZ % 1
    # The derivative of a glottal pulse, whose sharp closure excites the formants.
    opened = cycle / (0.62 - 0.15 * effort)
    source = np.where(opened < 1, 2 * opened - 3 * opened**2, 0.0) + rng.normal(0, 0.02, len(times_s))

    hertz, frames_s, spectrum = stft(source * track(1), RATE_HZ, nperseg=_WINDOW, noverlap=_WINDOW - _HOP)
    formants: list[Floats | float] = [
        track(4, frames_s) * (1 + 0.15 * effort),
        track(5, frames_s),
        track(6, frames_s),
        *_HIGH_FORMANTS_HZ,
    ]
    for formant_hz, bandwidth_hz in zip(formants, _BANDWIDTHS_HZ, strict=True):
        spectrum *= formant_hz**2 / (formant_hz**2 - hertz[:, None] ** 2 + 1j * bandwidth_hz * hertz[:, None])
    voiced = istft(spectrum, RATE_HZ, nperseg=_WINDOW, noverlap=_WINDOW - _HOP)[1][: len(times_s)]

    hiss = lfilter([1, 0, -1], [1, -0.3, 0.6], rng.normal(size=len(times_s)))
    speech = voiced / voiced.std() + 0.12 * hiss * track(2)
    return np.asarray(speech * np.minimum((length_s - times_s) / 0.06, 1) / speech.std(), np.float64)


def _syllables(rng: np.random.Generator, length_s: float) -> Floats:
    """Rows of time, voicing, hiss, pitch factor and three formants, between which the voice glides."""
    knots: list[tuple[float, ...]] = [(0.0, 0.0, 0.0, 1.0, *_CLOSURES[0])]
    time_s = 0.0
    while time_s < length_s:
        closure, vowel, glide = (table[rng.integers(len(table))] for table in (_CLOSURES, _VOWELS, _VOWELS))
        stressed = rng.random() < 0.35
        pitch = rng.uniform(1.06, 1.18) if stressed else rng.uniform(0.92, 1.02)
        loudness = 1.0 if stressed else rng.uniform(0.55, 0.8)
        # A nasal, a stop or a fricative.
        voicing, hiss = ((0.45, 0.0), (0.04, 0.1), (0.0, 1.0))[rng.choice(3, p=(0.45, 0.3, 0.25))]
        for step_s, knot in (
            (0.025, (voicing, hiss, 0.96, *closure)),
            (rng.uniform(0.025, 0.06), (voicing, hiss, 0.96, *closure)),
            (0.035, (loudness, 0.0, pitch, *vowel)),
            (
                rng.uniform(0.05, 0.1) + 0.08 * stressed,
                (0.8 * loudness, 0.0, pitch - 0.04, *(glide if stressed else vowel)),
            ),
        ):
            time_s += step_s
            knots.append((time_s, *knot))
    return np.array(knots)
