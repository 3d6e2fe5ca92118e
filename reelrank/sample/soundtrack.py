"""The sound of the sample match: murmur, rackets, cheers, applause and commentary."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import butter, fftconvolve, sosfilt

from reelrank.media.sound import Samples
from reelrank.records import Floats
from reelrank.sample.script import CALM_PITCH_HZ, Point
from reelrank.sample.voice import RATE_HZ, speak

# Root mean squares, of a full scale of 1.
_MURMUR, _CHEER, _CALM_VOICE, _EXCITED_VOICE = 0.004, 0.075, 0.06, 0.14
_LOOP_S = 9


def record(rng: np.random.Generator, points: Sequence[Point], duration_s: float) -> Samples:
    """The whole match in mono, at the voice's `RATE_HZ`."""
    murmur = _band(rng, _LOOP_S, 120, 900) * _wavering(rng, _LOOP_S, 2, 0.12)
    sound = np.resize((_MURMUR * murmur).astype(np.float32), round(duration_s * RATE_HZ))
    roar, applause = _roar(rng), _applause(rng)

    def add(start_s: float, samples: Floats) -> None:
        part = sound[round(start_s * RATE_HZ) :][: len(samples)]
        part += samples[: len(part)]

    for point in points:
        truth, dead_s = point.truth, point.truth.span.end_s
        for hit in point.rally.strokes:
            add(point.serve_s + hit.time_s, _knock(rng, 620) * (0.3 if hit.ball[1] < 0 else 0.2))
        for bounce_s in point.rally.bounces_s():
            add(point.serve_s + bounce_s, 0.05 * _knock(rng, 260))
        if truth.cheer_s:
            times_s = _times_s(truth.cheer_s)
            # A modest point is clapped, and a great one is roared at as well.
            cheer = np.sqrt(truth.cheer_gain * 0.7) * roar + np.sqrt(1 - truth.cheer_gain * 0.7) * applause
            cheer = np.roll(cheer, rng.integers(len(cheer)))[: len(times_s)]
            swell = np.interp(times_s, [0, 0.25, truth.cheer_s - 0.6, truth.cheer_s], [0, 1, 0.7, 0])
            add(dead_s, _CHEER * truth.cheer_gain * swell * cheer)
        if truth.excited_s:
            add(dead_s + 0.3, _EXCITED_VOICE * speak(rng, truth.excited_s, truth.excited_pitch_hz, effort=1))
        for remark in point.calm_speech:
            add(remark.start_s, _CALM_VOICE * speak(rng, remark.length_s, CALM_PITCH_HZ, effort=0))
    return np.tanh(sound, out=sound)


def _times_s(length_s: float) -> Floats:
    return np.arange(round(length_s * RATE_HZ)) / RATE_HZ


def _band(rng: np.random.Generator, length_s: float, low_hz: float, high_hz: float) -> Floats:
    sections = butter(2, (low_hz, high_hz), "bandpass", fs=RATE_HZ, output="sos")
    noise: Floats = sosfilt(sections, rng.normal(size=round(length_s * RATE_HZ)))
    return noise / noise.std()


def _wavering(rng: np.random.Generator, length_s: float, rate_hz: float, depth: float) -> Floats:
    knots_s = np.arange(0, length_s + 1, 1 / rate_hz)
    return np.interp(_times_s(length_s), knots_s, rng.normal(1, depth, len(knots_s)))


def _knock(rng: np.random.Generator, pitch_hz: float) -> Floats:
    times_s = _times_s(0.16)
    ring = np.sin(2 * np.pi * pitch_hz * rng.uniform(0.92, 1.08) * times_s) * np.exp(-times_s / 0.012)
    return ring + rng.normal(size=len(times_s)) * (
        0.5 * np.exp(-times_s / 0.004) + 0.04 * np.exp(-times_s / 0.05)
    )


def _roar(rng: np.random.Generator) -> Floats:
    """So many voices on an open vowel that only its formants are left."""
    formants = ((500, 900, 1.0), (950, 1500, 0.8), (2200, 3200, 0.25))
    voices = [
        gain * _band(rng, _LOOP_S, low, high) * _wavering(rng, _LOOP_S, 3, 0.1)
        for low, high, gain in formants
    ]
    roar: Floats = np.sum(voices, axis=0)
    return roar / roar.std()


def _applause(rng: np.random.Generator) -> Floats:
    count = _LOOP_S * RATE_HZ
    applause = np.zeros(count)
    for low_hz in (600, 900, 1400, 2200):
        clap = _band(rng, 0.04, low_hz, 2.5 * low_hz) * np.exp(-_times_s(0.04) / 0.006)
        applause += fftconvolve((rng.random(count) < 70 / RATE_HZ) * rng.uniform(0.2, 1, count), clap, "same")
    return applause / applause.std()
