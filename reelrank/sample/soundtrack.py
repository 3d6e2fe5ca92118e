"""The sound of the sample broadcast: murmur, racquets, cheers, applause, commentary and adverts."""

from collections.abc import Sequence

import numpy as np

from reelrank.media.sound import Samples
from reelrank.records import Floats, Span
from reelrank.sample import sounds
from reelrank.sample.programme import ADVERT_S, Filler, Part
from reelrank.sample.rally import Point3
from reelrank.sample.script import Point
from reelrank.sample.sounds import add
from reelrank.sample.voice import CALM_PITCH_HZ, RATE_HZ, speak

# Root mean squares, of a full scale of 1.
_MURMUR, _CHEER, _CALM_VOICE, _EXCITED_VOICE, _MUSIC = 0.004, 0.075, 0.06, 0.14, 0.11


def record(rng: np.random.Generator, parts: Sequence[Part], duration_s: float) -> Samples:
    """The whole broadcast in mono, at the voice's `RATE_HZ`."""
    murmur = sounds.band(rng, sounds.LOOP_S, 120, 900) * sounds.wavering(rng, sounds.LOOP_S, 2, 0.12)
    sound = sounds.looped(_MURMUR * murmur, duration_s)
    roar, applause = sounds.roar(rng), sounds.applause(rng)
    for part in parts:
        if isinstance(part, Point):
            _play(rng, sound, part)
            _reaction(rng, sound, part, roar, applause)
        else:
            _filler(rng, sound, part)
        for remark in part.calm_speech:
            add(sound, remark.start_s, _CALM_VOICE * speak(rng, remark.length_s, CALM_PITCH_HZ, effort=0))
    return np.tanh(sound, out=sound)


def _stroke_gain(place: Point3) -> float:
    return 0.3 if place[1] < 0 else 0.2


def _play(rng: np.random.Generator, sound: Samples, point: Point) -> None:
    for hit in point.rally.strokes:
        add(sound, point.serve_s + hit.time_s, sounds.knock(rng, sounds.RACQUET_HZ) * _stroke_gain(hit.ball))
    for bounce_s in point.rally.bounces_s():
        add(sound, point.serve_s + bounce_s, 0.05 * sounds.knock(rng, sounds.BOUNCE_HZ))


def _reaction(rng: np.random.Generator, sound: Samples, point: Point, roar: Floats, applause: Floats) -> None:
    truth, dead_s = point.truth, point.truth.span.end_s
    if truth.cheer_s:
        times_s = sounds.clock_s(truth.cheer_s)
        # A modest point is clapped, and a great one is roared at as well.
        cheer = np.sqrt(truth.cheer_gain * 0.7) * roar + np.sqrt(1 - truth.cheer_gain * 0.7) * applause
        cheer = np.roll(cheer, rng.integers(len(cheer)))[: len(times_s)]
        swell = np.interp(times_s, [0, 0.25, truth.cheer_s - 0.6, truth.cheer_s], [0, 1, 0.7, 0])
        add(sound, dead_s, _CHEER * truth.cheer_gain * swell * cheer)
    if truth.excited_s:
        add(
            sound,
            dead_s + 0.3,
            _EXCITED_VOICE * speak(rng, truth.excited_s, truth.excited_pitch_hz, effort=1),
        )


def _filler(rng: np.random.Generator, sound: Samples, filler: Filler) -> None:
    if filler.knock_up:
        for noise in filler.knock_up.noises():
            add(sound, noise.time_s, _stroke_gain(noise.place) * sounds.impact(rng, noise))
        return
    span = Span(filler.shots[0].start_s, filler.shots[-1].end_s)
    # Away from the stadium, only a room's own hum is left of the murmur.
    sound[round(span.start_s * RATE_HZ) : round(span.end_s * RATE_HZ)] *= 0.1
    if filler.shots[0].view == "advert":
        for advert in span.split(ADVERT_S):
            add(sound, advert.start_s + 0.1, sounds.looped(_MUSIC * sounds.music(rng), advert.length_s - 0.2))
            patter = speak(rng, advert.length_s - 2, CALM_PITCH_HZ * rng.uniform(1.6, 2.2), effort=1)
            add(sound, advert.start_s + 0.6, _EXCITED_VOICE * patter)
