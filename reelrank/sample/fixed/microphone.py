"""What a phone hears at the fence: play and footsteps, fainter with distance, under wind and talk."""

from collections.abc import Iterable
from math import dist

import numpy as np

from reelrank.media.sound import Samples
from reelrank.records import Floats
from reelrank.sample.balls import Noise
from reelrank.sample.rally import Point3
from reelrank.sample.sounds import LOOP_S, add, band, clock_s, impact, looped, wavering
from reelrank.sample.voice import speak

# Root mean squares, of a full scale of 1.
_TRAFFIC, _HISS, _GUST, _VOICE = 0.003, 0.0008, 0.05, 0.04
_GAIN_AT_1_M = 2.0
_SOUND_M_PER_S = 343


def record(rng: np.random.Generator, noises: Iterable[Noise], phone: Point3, duration_s: float) -> Samples:
    """A far stroke is heard up to 0.1 s after it is seen."""
    traffic = band(rng, LOOP_S, 60, 700) * wavering(rng, LOOP_S, 0.7, 0.15)
    sound = looped(_TRAFFIC * traffic + _HISS * band(rng, LOOP_S, 700, 9000), duration_s)
    for noise in noises:
        distance_m = max(dist(noise.place, phone), 2)
        heard_s, samples = noise.time_s + distance_m / _SOUND_M_PER_S, impact(rng, noise) / distance_m
        add(sound, heard_s, _GAIN_AT_1_M * samples)
        add(sound, heard_s + 0.07, 0.12 * _GAIN_AT_1_M * samples)  # The clubhouse's echo.
    for start_s in _now_and_then(rng, duration_s, 22):
        add(sound, start_s, _GUST * rng.uniform(0.2, 1.3) * _gust(rng, rng.uniform(1.5, 6)))
    pitches_hz = rng.uniform((95, 170), (135, 220))
    for start_s in _now_and_then(rng, duration_s, 25):
        remark = speak(rng, rng.uniform(0.5, 4), rng.choice(pitches_hz), effort=0)
        add(sound, start_s, _VOICE * rng.uniform(0.25, 1.3) * remark)
    return np.tanh(sound, out=sound)


def _now_and_then(rng: np.random.Generator, duration_s: float, every_s: float) -> list[float]:
    """Times that take no notice of the play."""
    return rng.uniform(0, duration_s, round(duration_s / every_s)).tolist()


def _gust(rng: np.random.Generator, length_s: float) -> Floats:
    """A rumble that buffets the microphone, and a rustle of leaves."""
    swell = np.sin(np.pi * clock_s(length_s) / length_s) ** 2
    rumble = band(rng, length_s, 25, 220) * wavering(rng, length_s, 9, 0.5)
    return swell * (rumble + 0.08 * band(rng, length_s, 800, 6000))
