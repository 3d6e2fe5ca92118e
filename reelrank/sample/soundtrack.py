"""The sound of the sample match: murmur, rackets, cheers, applause and commentary."""

from collections.abc import Sequence

import numpy as np

from reelrank.media.sound import Samples
from reelrank.sample.script import Point
from reelrank.sample.sounds import (
    BOUNCE_HZ,
    LOOP_S,
    RACKET_HZ,
    add,
    applause,
    band,
    clock_s,
    knock,
    looped,
    roar,
    wavering,
)
from reelrank.sample.voice import CALM_PITCH_HZ, speak

# Root mean squares, of a full scale of 1.
_MURMUR, _CHEER, _CALM_VOICE, _EXCITED_VOICE = 0.004, 0.075, 0.06, 0.14


def record(rng: np.random.Generator, points: Sequence[Point], duration_s: float) -> Samples:
    """The whole match in mono, at the voice's `RATE_HZ`."""
    murmur = band(rng, LOOP_S, 120, 900) * wavering(rng, LOOP_S, 2, 0.12)
    sound = looped(_MURMUR * murmur, duration_s)
    voices, claps = roar(rng), applause(rng)

    for point in points:
        truth, dead_s = point.truth, point.truth.span.end_s
        for hit in point.rally.strokes:
            add(sound, point.serve_s + hit.time_s, knock(rng, RACKET_HZ) * (0.3 if hit.ball[1] < 0 else 0.2))
        for bounce_s in point.rally.bounces_s():
            add(sound, point.serve_s + bounce_s, 0.05 * knock(rng, BOUNCE_HZ))
        if truth.cheer_s:
            times_s = clock_s(truth.cheer_s)
            # A modest point is clapped, and a great one is roared at as well.
            cheer = np.sqrt(truth.cheer_gain * 0.7) * voices + np.sqrt(1 - truth.cheer_gain * 0.7) * claps
            cheer = np.roll(cheer, rng.integers(len(cheer)))[: len(times_s)]
            swell = np.interp(times_s, [0, 0.25, truth.cheer_s - 0.6, truth.cheer_s], [0, 1, 0.7, 0])
            add(sound, dead_s, _CHEER * truth.cheer_gain * swell * cheer)
        if truth.excited_s:
            add(
                sound,
                dead_s + 0.3,
                _EXCITED_VOICE * speak(rng, truth.excited_s, truth.excited_pitch_hz, effort=1),
            )
        for remark in point.calm_speech:
            add(sound, remark.start_s, _CALM_VOICE * speak(rng, remark.length_s, CALM_PITCH_HZ, effort=0))
    return np.tanh(sound, out=sound)
