"""The public sound clips, and which of them may train, tune or only measure."""

import csv
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np

from reelrank.features.sound_frames import Singles
from reelrank.media.sound import RATE_HZ

Clips: TypeAlias = Sequence[tuple[dict[str, str], Singles]]
"""Each sound with its row of the data set's table."""

HELD_OUT_SPEAKERS = ("08", "10", "12", "14", "16")


def table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_sound(path: Path) -> Singles:
    with av.open(path) as container:
        resampler = av.AudioResampler("flt", "mono", RATE_HZ)
        frames = [part for frame in [*container.decode(audio=0), None] for part in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames]).astype(np.float32)


def at_level(sound: Singles, rms: float) -> Singles:
    return sound * np.float32(rms / sound.std())


def held_out_utterances(data: Path) -> Clips:
    """Emo-DB's calm and excited speech, by the speakers on whom nothing is tuned."""
    rows = table(data / "emodb/labels.tsv")
    kept = [row for row in rows if row["arousal"] != "none" and row["speaker"] in HELD_OUT_SPEAKERS]
    return [(row, read_sound(data / "emodb" / row["file"])) for row in kept]


def is_cheer(clip: dict[str, str]) -> bool:
    return clip["class"] in ("cheer", "applause")


def sound_clips(data: Path) -> dict[str, list[dict[str, str]]]:
    """The clips whose label is certain, split by origin into `train`, `tune` and `test`.

    Only freely licensed clips train. So few of those are cheers that all of them do.
    """
    clips = [
        clip
        for clip in table(data / "sounds/MANIFEST.tsv")
        if not clip["note"].startswith("uncertain") and clip["subtype"] != "highlight"
    ]
    free = {clip["group"] for clip in clips if clip["ship_ok"] == "yes"}
    free_cheers = {clip["group"] for clip in clips if clip["ship_ok"] == "yes" and is_cheer(clip)}
    parts: dict[str, list[dict[str, str]]] = {"train": [], "tune": [], "test": []}
    for clip in clips:
        group = clip["group"]
        if group not in free_cheers and zlib.crc32(group.encode()) % (3 if group in free else 2) == 0:
            parts["test"].append(clip)
        else:
            parts["train" if clip["ship_ok"] == "yes" else "tune"].append(clip)
    return parts
