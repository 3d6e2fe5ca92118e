"""Long videos made of short action clips, in which each segment's source is known."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.records import Span

TAKE_S = 1.0
"""All are as long, so that length gives nothing away. The shortest jump is little longer."""

_READ_PX, _SIDE_PX, _FRAMES_HZ = 320, 256, 25


class Stretch(NamedTuple):
    clip: Path
    span: Span
    kind: str


def splice_takes(takes: Sequence[Stretch], out: Path, rng: Generator) -> None:
    """A second of each in turn, without sound. A stretch that comes again is framed and lit anew."""
    read = {stretch: _read(stretch) for stretch in set(takes)}
    writer = cv2.VideoWriter(str(out), cv2.VideoWriter.fourcc(*"mp4v"), _FRAMES_HZ, (_SIDE_PX, _SIDE_PX))
    count = round(TAKE_S * _FRAMES_HZ)
    for stretch in takes:
        side = round(_READ_PX * rng.uniform(0.75, 1))
        first, top, left = rng.integers([len(read[stretch]) - count, *[_READ_PX - side] * 2], endpoint=True)
        mirror, gains = rng.choice([1, -1]), rng.uniform(0.8, 1.15) * rng.uniform(0.95, 1.05, 3)
        for picture in read[stretch][first : first + count]:
            framed = cv2.resize(picture[top : top + side, left : left + side], (_SIDE_PX, _SIDE_PX))
            writer.write(cv2.transform(framed[:, ::mirror], np.diag(gains)))
    writer.release()


def _read(stretch: Stretch) -> list[MatLike]:
    """Stretched to a square, as the backbone would."""
    seen = {
        each.time_s: each.colour(_READ_PX, _READ_PX) for each in frames(probe(stretch.clip), stretch.span)
    }
    times_s = np.array(list(seen))
    wanted_s = stretch.span.start_s + np.arange(round(stretch.span.length_s * _FRAMES_HZ)) / _FRAMES_HZ
    return [seen[times_s[abs(times_s - each).argmin()]] for each in wanted_s]
