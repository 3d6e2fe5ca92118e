"""The noises that soundtracks are mixed from, at the voice's `RATE_HZ`."""

import numpy as np
from scipy.signal import butter, fftconvolve, lfilter, sosfilt

from reelrank.media.sound import Samples
from reelrank.records import Floats
from reelrank.sample.balls import Noise
from reelrank.sample.voice import RATE_HZ

LOOP_S = 9
"""The length of a steady noise, which is repeated to fill a longer time."""

RACQUET_HZ, BOUNCE_HZ = 620, 260

# The gain, the decay in seconds and the muffling (0 to 1) of what makes a noise without a pitch.
_SCUFFS = {"net": (0.1, 0.04, 0.9), "fence": (0.1, 0.12, 0.3), "step": (0.05, 0.025, 0.8)}


def looped(loop: Floats, length_s: float) -> Samples:
    return np.resize(loop.astype(np.float32), round(length_s * RATE_HZ))


def add(sound: Samples, start_s: float, samples: Floats | Samples, rate_hz: int = RATE_HZ) -> None:
    """Mixes `samples` into `sound`, as far as that lasts."""
    part = sound[round(start_s * rate_hz) :][: len(samples)]
    part += samples[: len(part)]


def clock_s(length_s: float) -> Floats:
    return np.arange(round(length_s * RATE_HZ)) / RATE_HZ


def band(rng: np.random.Generator, length_s: float, low_hz: float, high_hz: float) -> Floats:
    sections = butter(2, (low_hz, high_hz), "bandpass", fs=RATE_HZ, output="sos")
    noise: Floats = sosfilt(sections, rng.normal(size=round(length_s * RATE_HZ)))
    return noise / noise.std()


def wavering(rng: np.random.Generator, length_s: float, rate_hz: float, depth: float) -> Floats:
    knots_s = np.arange(0, length_s + 1, 1 / rate_hz)
    return np.interp(clock_s(length_s), knots_s, rng.normal(1, depth, len(knots_s)))


def knock(rng: np.random.Generator, pitch_hz: float) -> Floats:
    times_s = clock_s(0.16)
    ring = np.sin(2 * np.pi * pitch_hz * rng.uniform(0.92, 1.08) * times_s) * np.exp(-times_s / 0.012)
    return ring + rng.normal(size=len(times_s)) * (
        0.5 * np.exp(-times_s / 0.004) + 0.04 * np.exp(-times_s / 0.05)
    )


def impact(rng: np.random.Generator, noise: Noise) -> Floats:
    """A firm stroke has a peak of about 1."""
    if noise.kind in ("racquet", "bounce"):
        gain, pitch_hz = (1.0, RACQUET_HZ) if noise.kind == "racquet" else (0.35, BOUNCE_HZ)
        return noise.strength * gain * knock(rng, pitch_hz * rng.uniform(0.85, 1.15))
    gain, decay_s, muffling = _SCUFFS[noise.kind]
    times_s = clock_s(5 * decay_s)
    hiss = lfilter([np.sqrt(1 - muffling**2)], [1, -muffling], rng.normal(size=len(times_s)))
    return noise.strength * gain * hiss * np.exp(-times_s / decay_s)


def roar(rng: np.random.Generator) -> Floats:
    """So many voices on an open vowel that only its formants are left."""
    formants = ((500, 900, 1.0), (950, 1500, 0.8), (2200, 3200, 0.25))
    voices = [
        gain * band(rng, LOOP_S, low, high) * wavering(rng, LOOP_S, 3, 0.1) for low, high, gain in formants
    ]
    mix: Floats = np.sum(voices, axis=0)
    return mix / mix.std()


def music(rng: np.random.Generator) -> Floats:
    """Four bars of pop, to be looped: chords, a tune, and a drum on every beat."""
    beat_s, key_hz = 60 / rng.uniform(110, 135), rng.uniform(100, 140)
    times_s, beats = clock_s(beat_s), []
    for beat, root in enumerate(np.repeat((0, 7, 9, 5), 4).tolist()):
        third = 3 if root == 9 else 4
        semitones = root + np.array((-12, 0, third, 7, 12 + rng.choice((0, third, 7, 12))))
        saws = (key_hz * 2 ** (semitones[:, None] / 12) * times_s % 1 - 0.5).sum(axis=0)
        kick = np.sin(2 * np.pi * 60 * times_s) * np.exp(-times_s / 0.09)
        snare = beat % 2 * rng.normal(size=len(times_s)) * np.exp(-times_s / 0.05)
        beats.append(saws * np.exp(-times_s / beat_s) + 2 * kick + snare)
    mix = np.concatenate(beats)
    return mix / mix.std()


def applause(rng: np.random.Generator) -> Floats:
    count = LOOP_S * RATE_HZ
    claps = np.zeros(count)
    for low_hz in (600, 900, 1400, 2200):
        clap = band(rng, 0.04, low_hz, 2.5 * low_hz) * np.exp(-clock_s(0.04) / 0.006)
        claps += fftconvolve((rng.random(count) < 70 / RATE_HZ) * rng.uniform(0.2, 1, count), clap, "same")
    return claps / claps.std()
