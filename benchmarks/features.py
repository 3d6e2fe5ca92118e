"""The features against public data, on clips, speakers and sentences held out from tuning."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.stats import spearmanr

from benchmarks import strokes
from benchmarks.report import Row, data_folder, finish, options
from benchmarks.sound_adverts import advert_rows
from benchmarks.sound_cheers import cheer_rows, footage_row
from benchmarks.sound_data import (
    HELD_OUT_SPEAKERS,
    Clips,
    at_level,
    held_out_utterances,
    is_cheer,
    read_sound,
    sound_clips,
    table,
)
from benchmarks.stability import stability_rows
from reelrank.features.audio import listen, reactions, warm_up
from reelrank.features.excitement import calm_voices, is_excited
from reelrank.features.pitch import track_pitch
from reelrank.features.sound_frames import FRAME_S, HOP, Singles
from reelrank.features.spectrum import spectrum_of
from reelrank.media.sound import RATE_HZ
from reelrank.records import Span
from reelrank.sample import sounds

MAN_AND_WOMAN = (("10", "08"), ("12", "14"), ("10", "16"))
TWO_ALIKE = (("10", "12"), ("08", "14"), ("14", "16"))
REFERENCE_PITCH_STEP_S = 0.015


def with_crowd(rng: Generator, speech: Singles, cheers: Sequence[Singles]) -> Singles:
    crowd = np.resize(cheers[int(rng.integers(len(cheers)))], len(speech))
    return speech + at_level(crowd, float(speech.std()) * 10 ** (-10 / 20))


def judged_rightly(utterances: Clips) -> list[bool]:
    """Hear the utterances as one commentary, with no word of who is calm when."""
    sounds = [np.pad(sound, (0, RATE_HZ // 2)) for _, sound in utterances]
    soundscape = listen(sounds)
    voices = calm_voices(soundscape.phrases, soundscape.cheers)
    ends_s = np.cumsum([len(sound) for sound in sounds]) / RATE_HZ
    votes_s = np.zeros(len(sounds))
    for phrase in soundscape.phrases:
        utterance = np.searchsorted(ends_s, (phrase.start_s + phrase.end_s) / 2)
        votes_s[utterance] += phrase.length_s if is_excited(phrase, voices) else -phrase.length_s
    return [
        (vote > 0) == (row["arousal"] == "high") for vote, (row, _) in zip(votes_s, utterances, strict=True)
    ]


def excitement_rows(rng: Generator, speech: Clips, cheers: Sequence[Singles]) -> Iterator[Row]:
    shuffled = (speech[index] for index in rng.permutation(len(speech)))
    utterances = [(row, with_crowd(rng, at_level(sound, 0.05), cheers)) for row, sound in shuffled]

    def accuracy(booths: Sequence[Sequence[str]]) -> tuple[float, str]:
        right = np.concatenate(
            [judged_rightly([u for u in utterances if u[0]["speaker"] in b]) for b in booths]
        )
        return float(right.mean()), f"{right.mean():.3f} ({len(right)} utterances)"

    alone, figure = accuracy([[speaker] for speaker in HELD_OUT_SPEAKERS])
    yield Row("Excited or calm, crowd 10 dB below, accuracy", figure, "0.90", alone >= 0.9)
    yield Row("  a man and a woman in turn", accuracy(MAN_AND_WOMAN)[1])
    yield Row("  two men or two women in turn", accuracy(TWO_ALIKE)[1])


def pitch_rows(rng: Generator, data: Path, cheers: Sequence[Singles]) -> Iterator[Row]:
    """Every frame that the laryngograph calls voiced counts, whatever the voice detector says."""
    names = [row["name"] for row in table(data / "fda_pitch/index.tsv") if int(row["name"][2:]) % 2 == 0]
    for condition, target in (("clean", 0.02), ("crowd 10 dB below", 0.05)):
        gross, inner = [], []
        for name in names:
            sound = read_sound(data / f"fda_pitch/audio/{name}.flac")
            sound = sound if condition == "clean" else with_crowd(rng, sound, cheers)
            pitch_hz, _ = track_pitch(spectrum_of(np.pad(sound, (0, -len(sound) % HOP))).power)
            true_hz = np.loadtxt(data / f"fda_pitch/f0/{name}.txt")
            voiced = np.flatnonzero(true_hz)
            frames = (voiced * REFERENCE_PITCH_STEP_S / FRAME_S).astype(int)
            gross += list(np.abs(pitch_hz[frames] / true_hz[voiced] - 1) > 0.2)
            inner += list(np.isin(voiced - 1, voiced) & np.isin(voiced + 1, voiced))
        share = float(np.mean(gross))
        figure = f"{share:.2%} ({len(gross)} frames)"
        yield Row(f"Pitch off by over 20%, {condition}", figure, f"under {target:.0%}", share < target)
        yield Row(
            "  less the first and last frame of each voiced run", f"{np.array(gross)[inner].mean():.1%}"
        )


def match_rows(rng: Generator, clips: Clips, cheers: Sequence[Singles]) -> Iterator[Row]:
    """Sixty points of real hits, cheers of known length and level, and commentary from 3 s after each."""
    hits = [sound for clip, sound in clips if clip["class"] == "ball_hit"]
    talk = [sound for clip, sound in clips if clip["subtype"] == "non_highlight"]
    long_cheers = [sound for sound in cheers if len(sound) > 3 * RATE_HZ]
    point_s, count = 30, 60
    track = 0.002 * rng.standard_normal(count * point_s * RATE_HZ, np.float32)

    def add(choice: Sequence[Singles], start_s: float, longest_s: float, rms: float) -> float:
        sound = at_level(choice[int(rng.integers(len(choice)))][: int(longest_s * RATE_HZ)], rms)
        sounds.add(track, start_s, sound, RATE_HZ)
        return len(sound) / RATE_HZ

    rallies = [Span(s, s + rng.uniform(3, 12)) for s in range(2, count * point_s, point_s)]
    true_rms = rng.uniform(0.03, 0.15, count) * (rng.random(count) < 0.75)
    true_s = []
    for rally, rms in zip(rallies, true_rms, strict=True):
        for hit_s in np.arange(rally.start_s, rally.end_s - 1, 1.2):
            add(hits, hit_s, 1, 0.02)
        true_s.append(add(long_cheers, rally.end_s, rng.uniform(2, 7), rms) if rms else 0)
        add(talk, rally.end_s + 3, 10, 0.04)

    started_s = time.process_time()
    found = reactions(listen([track]), rallies, count * point_s).each
    cost_ms = 1000 * (time.process_time() - started_s) / (count * point_s)
    ace, cd = spearmanr([r.ace for r in found], true_rms)[0], spearmanr([r.cd for r in found], true_s)[0]
    yield Row("Joined sound track, rank correlation of ACE with truth", f"{ace:.3f}")
    yield Row("  of CD with truth", f"{cd:.3f}")
    yield Row("  processor time per second of sound", f"{cost_ms:.1f} ms")


def sound_rows(data: Path, seed: int) -> list[Row]:
    rng = np.random.default_rng(seed)
    clips = [(clip, read_sound(data / "sounds" / clip["file"])) for clip in sound_clips(data)["test"]]
    cheers = [sound for clip, sound in clips if is_cheer(clip)]
    speech = held_out_utterances(data)
    warm_up()
    return [
        *cheer_rows(rng, clips),
        footage_row(data),
        *excitement_rows(rng, speech, cheers),
        *pitch_rows(rng, data, cheers),
        *match_rows(rng, clips, cheers),
        *advert_rows(rng, clips, speech),
    ]


def main() -> None:
    args = options(__doc__).parse_args()
    data = data_folder(args)
    finish([*sound_rows(data, args.seed), *strokes.rows(data, args.seed), *stability_rows(data, args.seed)])


if __name__ == "__main__":
    main()
