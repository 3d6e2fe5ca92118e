"""Synthetic crowds, rooms and court noises, to train the crowd network on."""

import numpy as np
from numpy.random import Generator
from scipy import fft

from reelrank.features.sound_frames import HOP
from reelrank.media.sound import RATE_HZ
from reelrank.records import Floats

LENGTH = 160 * HOP
TIMES_S = np.arange(LENGTH) / RATE_HZ
HZ = fft.rfftfreq(LENGTH, 1 / RATE_HZ)
OCTAVES = np.log2(np.maximum(HZ, 20) / 1000)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def unit(sound: Floats) -> Floats:
    return sound / (float(sound.std()) + 1e-9)


def amplitude(decibels: Floats | float) -> Floats:
    return np.asarray(np.exp(decibels * np.log(10) / 20))


def wander(rng: Generator, rate_hz: float, length: int = LENGTH) -> Floats:
    """A random curve of about unit size that turns `rate_hz` times a second."""
    knots = rng.normal(size=int(length / RATE_HZ * rate_hz) + 2)
    return np.interp(np.linspace(0, len(knots) - 1, length), np.arange(len(knots)), knots)


def filtered(sound: Floats, response: Floats) -> Floats:
    return unit(fft.irfft(fft.rfft(sound) * response))


def recoloured(rng: Generator, sound: Floats, depth_db: float = 3) -> Floats:
    """As through another microphone and codec."""
    gain_db = np.interp(OCTAVES, np.linspace(-5, 3, 10), rng.normal(0, depth_db, 10))
    gain_db += rng.normal(0, depth_db / 3) * OCTAVES
    if rng.random() < 0.4:
        gain_db -= np.clip((HZ - rng.uniform(3500, 7500)) / rng.uniform(10, 100), 0, 60)
    if rng.random() < 0.4:
        gain_db -= 18 * np.maximum(0, rng.uniform(-4, -2) - OCTAVES)
    return filtered(sound, amplitude(gain_db))


def in_room(rng: Generator, sound: Floats) -> Floats:
    tail = rng.normal(size=RATE_HZ) * np.exp(-6.9 * TIMES_S[:RATE_HZ] / log_uniform(rng, 0.15, 2))
    tail *= amplitude(rng.uniform(-15, 8)) / np.linalg.norm(tail)
    dullness = 1 / np.hypot(1, HZ / log_uniform(rng, 2000, 9000))
    return filtered(sound, 1 + fft.rfft(tail, LENGTH) * dullness)


def resonance(hz: Floats, centre_hz: float, width_hz: float) -> Floats:
    return 1 / np.hypot(1, (hz - centre_hz**2 / np.maximum(hz, 1)) / width_hz)


def knocks(rng: Generator, times_s: Floats, centre_hz: float, decay_s: float) -> Floats:
    """Short bursts with one timbre: a pair of hands, or a racket."""
    pulses = np.zeros(LENGTH)
    pulses[(times_s * RATE_HZ).astype(int) % LENGTH] = rng.lognormal(0, 0.4, len(times_s))
    burst = fft.rfft(rng.normal(size=1600) * np.exp(-TIMES_S[:1600] / decay_s), LENGTH)
    return filtered(pulses, burst * resonance(HZ, centre_hz, centre_hz * rng.uniform(0.3, 1.3)))


def applause(rng: Generator) -> Floats:
    people, centre_hz = log_uniform(rng, 3, 300), log_uniform(rng, 900, 2200)
    groups = min(int(people), 8)
    sound = np.zeros(LENGTH)
    for _ in range(groups):
        periods_s = 1 / rng.uniform(3, 6, int(people / groups))
        beats_s = np.concatenate([np.arange(rng.random() * p, TIMES_S[-1], p) for p in periods_s])
        beats_s += rng.normal(0, 0.012, len(beats_s))
        hands = knocks(rng, beats_s, centre_hz * rng.lognormal(0, 0.35), log_uniform(rng, 0.001, 0.006))
        sound += rng.lognormal(0, 0.4) * hands
    return unit(sound)


def vowel(rng: Generator) -> Floats:
    """The frequency response of a wide-open mouth."""
    formants = ((550, 1050, 0), (1050, 1800, -4), (2400, 3200, -17), (3300, 4200, -25))
    response = np.zeros(len(HZ))
    for low_hz, high_hz, gain_db in formants:
        peak = resonance(HZ, rng.uniform(low_hz, high_hz), rng.uniform(200, 600)) ** 2
        response += amplitude(gain_db + rng.normal(0, 4)) * peak
    return response


def glide(rng: Generator, pitch_hz: float, seconds: float, harmonics: bool = True) -> Floats:
    """One shout, or without harmonics one whistle or squeak, that rises and falls away."""
    length = int(seconds * RATE_HZ)
    course = np.linspace(0, 1, length)
    octaves = -rng.uniform(0, 0.6) * np.exp(-course * 12) - rng.uniform(0, 0.6) * course**3
    octaves += 0.03 * wander(rng, 5, length) + 0.012 * wander(rng, 60, length)
    cycles = np.cumsum(pitch_hz * 2**octaves) / RATE_HZ
    wave = cycles % 1 - 0.5 if harmonics else np.sin(2 * np.pi * cycles)
    return unit(wave * np.minimum(1, np.minimum(course * 12, (1 - course) * 5)))


def scattered(rng: Generator, sounds: list[Floats]) -> Floats:
    """The sounds at random times and distances, on a loop."""
    track = np.zeros(2 * LENGTH)
    for sound in sounds:
        track[rng.integers(LENGTH) :][: len(sound)] += rng.lognormal(0, 0.5) * sound
    return unit(track[:LENGTH] + track[LENGTH:])


def shouting(rng: Generator) -> Floats:
    people, pitch_hz = int(log_uniform(rng, 4, 40)), log_uniform(rng, 240, 600)
    sound = np.zeros(LENGTH)
    for _ in range(3):
        shouts = [glide(rng, pitch_hz * rng.lognormal(0, 0.3), rng.uniform(0.7, 3)) for _ in range(people)]
        sound += filtered(scattered(rng, shouts), vowel(rng) * np.sqrt(HZ))
    return unit(sound)


def roar(rng: Generator) -> Floats:
    """Too many voices to tell apart."""
    parts = [filtered(rng.normal(size=LENGTH), vowel(rng)) * amplitude(2 * wander(rng, 2)) for _ in range(3)]
    return unit(np.sum(parts, axis=0))


def whistles(rng: Generator) -> Floats:
    count = rng.integers(1, 5)
    return scattered(
        rng, [glide(rng, rng.uniform(1400, 3400), rng.uniform(0.2, 1.5), False) for _ in range(count)]
    )


def play(rng: Generator) -> Floats:
    """Hits, bounces, steps, squeaking shoes and grunts."""
    sound = np.zeros(LENGTH)
    for _ in range(rng.integers(1, 4)):
        times_s = np.cumsum(log_uniform(rng, 0.35, 1.8) * rng.uniform(0.6, 1.4, 24)) - rng.random()
        times_s = times_s[times_s < TIMES_S[-1]]
        sound += rng.lognormal(0, 1) * knocks(
            rng, times_s, log_uniform(rng, 150, 3500), log_uniform(rng, 0.002, 0.03)
        )
    sound = unit(sound)
    if rng.random() < 0.4:
        squeaks = [glide(rng, rng.uniform(1800, 5000), rng.uniform(0.05, 0.4), False) for _ in range(5)]
        sound += log_uniform(rng, 0.1, 1) * scattered(rng, squeaks)
    if rng.random() < 0.4:
        grunts = [
            glide(rng, log_uniform(rng, 150, 600), rng.uniform(0.2, 0.9)) for _ in range(rng.integers(1, 4))
        ]
        sound += log_uniform(rng, 0.2, 2) * filtered(scattered(rng, grunts), vowel(rng))
    return unit(sound)


def quick_play(rng: Generator) -> Floats:
    """Bat and table in turn, in a hall that echoes. It is as quick as clapping, but has one source."""
    times_s = np.cumsum(log_uniform(rng, 0.17, 0.45) * rng.uniform(0.6, 1.4, 50))
    times_s = times_s[times_s < TIMES_S[-1]]
    bat, table = (
        knocks(rng, times_s[i::2], log_uniform(rng, 700, 3000), log_uniform(rng, 0.002, 0.02)) for i in (0, 1)
    )
    return in_room(rng, bat + rng.lognormal(0, 0.5) * table)


def traffic(rng: Generator) -> Floats:
    """Tyres, fans or a distant din: a broad hump where cheering lies, over a rumble that cheering lacks."""
    hump = resonance(HZ, log_uniform(rng, 300, 1200), log_uniform(rng, 500, 1500)) ** rng.uniform(1, 2)
    rumble = log_uniform(rng, 0.4, 4) / np.hypot(1, HZ / log_uniform(rng, 100, 400))
    return unit(filtered(rng.normal(size=LENGTH), hump + rumble) * amplitude(wander(rng, 1)))


def noise(rng: Generator) -> Floats:
    """Hiss, rumble or gusts of wind."""
    slope_db = rng.uniform(-10, 1) * np.maximum(OCTAVES, rng.uniform(-5, -1.5))
    gusts_db = rng.choice([0, 0, 2, 6]) * wander(rng, log_uniform(rng, 0.5, 6))
    return unit(filtered(rng.normal(size=LENGTH), amplitude(slope_db)) * amplitude(gusts_db))


def chords(rng: Generator) -> Floats:
    """Held notes on a beat, with or without a drum."""
    beat_s = rng.uniform(0.2, 1.3)
    beat = (TIMES_S / beat_s).astype(int)
    sound = np.zeros(LENGTH)
    for _ in range(rng.integers(1, 6)):
        notes_hz = log_uniform(rng, 100, 700) * 2 ** (rng.integers(0, 12, beat[-1] + 1) / 12)
        cycles = np.cumsum(notes_hz[beat]) / RATE_HZ
        sound += cycles % 1 - 0.5 if rng.random() < 0.6 else 0.5 * np.sin(2 * np.pi * cycles)
    sound = unit(sound * np.exp(-rng.uniform(0, 4) * (TIMES_S % beat_s)))
    drum = knocks(rng, np.arange(0, TIMES_S[-1], beat_s), log_uniform(rng, 80, 5000), 0.03)
    return unit(sound + rng.choice([0, 0.3, 1]) * drum)
