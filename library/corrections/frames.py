"""When each frame of a video is shown, so that a page can put an edge on one."""

import json
from pathlib import Path

import numpy as np

from library.models.analyses import Detection
from library.observations import whole_file
from reelrank.records import Floats


def path_of(detection: Detection) -> Path:
    """It holds the milliseconds from each frame to the next, which compress to almost nothing."""
    return detection.folder / "frames.json"


def write(detection: Detection, times_s: Floats) -> None:
    gaps_ms = np.diff((1000 * times_s.clip(min=0)).round().astype(int), prepend=0)
    with whole_file(path_of(detection)) as file:
        file.write(json.dumps(gaps_ms.tolist(), separators=(",", ":")).encode())
