"""Whether cheering and applause are told from every other kind of sound."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator

from benchmarks.footage import clips as footage_clips
from benchmarks.footage import kind
from benchmarks.report import Row
from benchmarks.sound_data import Clips, at_level, is_cheer
from reelrank.features.audio import listen
from reelrank.features.sound_frames import FRAME_S, Singles, flags_within, frames_of
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from reelrank.records import Span

TARGET_F1 = 0.9
OTHERS = {
    "speech": "speech",
    "commentary": "commentary",
    "music": "music",
    "ball_hit": "hits",
    "crowd_murmur": "a murmuring room",
    "other": "weather, traffic and other noise",
}
"""The classes of the data set that hold no cheer, as readers know them."""

FILMED_FROM_THE_STANDS = ("roland_garros_courtside_phone_portrait",)


def seconds_heard(track: Singles, start_s: int, sound: Singles) -> list[bool]:
    """For each whole second of `sound`, which lies in `track` from `start_s`, whether it was a cheer."""
    soundscape = listen([track])
    cheering = flags_within(soundscape.cheers, len(soundscape.energy))
    seconds = range(start_s, start_s + len(sound) // RATE_HZ)
    return [cheering[frames_of(Span(second, second + 1))].mean() > 0.5 for second in seconds]


def cheer_rows(rng: Generator, clips: Clips) -> Iterator[Row]:
    """Each clip is played between two seconds of quiet, and again 4 dB under unbroken speech."""
    talk = np.concatenate([at_level(sound, 0.05) for clip, sound in clips if clip["class"] == "speech"])
    classes, truth, alone, behind = [], [], [], []
    for clip, sound in clips:
        track = np.pad(at_level(sound, 0.05), 2 * RATE_HZ)
        alone += seconds_heard(track + 0.0005 * rng.standard_normal(len(track), np.float32), 2, sound)
        track = np.pad(at_level(sound, 0.05 * 10 ** (-4 / 20)), 6 * RATE_HZ)
        track += talk.take(rng.integers(len(talk)) + np.arange(len(track)), mode="wrap")
        behind += seconds_heard(track, 6, sound)
        classes += [clip["class"]] * (len(sound) // RATE_HZ)
        truth += [is_cheer(clip)] * (len(sound) // RATE_HZ)
    heard, true = np.array([alone, behind]), np.array(truth)
    right = heard[:, true].sum(1)
    f1 = 2 * right / (true.sum() + heard.sum(1))
    yield Row("Cheer or applause, F1 per second", f"{f1[0]:.3f}", f"{TARGET_F1:.2f}", f1[0] >= TARGET_F1)
    yield Row("  4 dB under unbroken speech", f"{f1[1]:.3f}")
    yield Row("  seconds found, alone and under speech", f"{right[0]} and {right[1]} of {true.sum()}")
    for name, label in OTHERS.items():
        false = heard[:, np.array(classes) == name]
        yield Row(f"  false seconds in {label}", f"{false[0].sum()} and {false[1].sum()} of {false.shape[1]}")


def footage_row(data: Path) -> Row:
    """Action sports, clubs and amateurs, with their wind, music and halls. That none has a crowd is
    model-labelled.
    """
    chosen = [
        clip.path
        for clip in footage_clips(data)
        if clip.path.parent.name == "action" or kind(clip) in ("Amateur", "Fixed")
        if clip.path.stem not in FILMED_FROM_THE_STANDS
    ]
    heard = [s for s in (listen(sound_blocks(probe(path))) for path in chosen) if s.energy.any()]
    false_s = sum(cheer.length_s for soundscape in heard for cheer in soundscape.cheers)
    total_s = sum(len(soundscape.energy) * FRAME_S for soundscape in heard)
    return Row(f"  false seconds in {len(heard)} real clips with no crowd", f"{false_s:.0f} of {total_s:.0f}")
