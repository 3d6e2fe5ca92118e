"""YouTube Highlights: overlapping clips of home videos, their pooled features, and who chose them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reelrank.models.folds import Indices
from reelrank.records import Floats

DOMAINS = ("dog", "gymnastics", "parkour", "skating", "skiing", "surfing")
STREAMS = ("rgb", "flow", "audio")


@dataclass(frozen=True, eq=False)
class Domain:
    """Each array has a row per clip. The clips come video by video, in the order of play."""

    name: str
    video_of: Indices
    frames: NDArray[np.int32]
    """The clip's first and last."""

    streams: dict[str, Floats]
    """Appearance, motion and sound, as named in `STREAMS`."""

    kept: NDArray[np.int8]
    """In the owner's own edit: 1 kept, -1 left out, 0 borderline."""

    votes: Floats
    """How many of five crowd workers picked it; NaN throughout a video that the crowd did not see."""

    training: NDArray[np.bool_]
    """In the authors' official split. The others are its test clips."""

    umt: NDArray[np.str_]
    """In UMT's split: "train", "val" for its test clips, or empty."""

    rate_hz: Floats
    """Frames a second."""

    def by_video(self, values: Floats) -> list[Floats]:
        return np.split(values, np.flatnonzero(np.diff(self.video_of)) + 1)

    def centred(self, values: Floats) -> Floats:
        """Less the mean of each clip's own video."""
        return np.concatenate([each - each.mean(axis=0) for each in self.by_video(values)])


def domains_in(folder: Path) -> Iterator[Domain]:
    """One at a time, since the largest takes 160 MB. `folder` is the one that holds `dog.npz`."""
    for name in DOMAINS:
        with np.load(folder / f"{name}.npz", allow_pickle=False) as data:
            video_of = data["video_index"].astype(int)
            yield Domain(
                name,
                video_of,
                frames=np.column_stack([data["start_frame"], data["end_frame"]]),
                streams={
                    each: data[each] * data[f"{each}_scale"] + data[f"{each}_offset"] for each in STREAMS
                },
                kept=data["match"],
                votes=data["mturk"].astype(float),
                training=(data["split_official"] == "train")[video_of],
                umt=data["split_umt"][video_of],
                rate_hz=data["fps"][video_of].astype(float),
            )
