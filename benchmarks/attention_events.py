"""Real footage, with a small burst pasted into a few frames of the segments that count as highlights."""

from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from reelrank.media.decode import Pixels, frames
from reelrank.media.probe import probe
from reelrank.models.attention.labelled import Labelled
from reelrank.models.attention.model import SceneModel
from reelrank.models.attention.scoring import attention
from reelrank.records import Floats, Span
from reelrank.scene.backbones import Backbone
from reelrank.scene.looking import write_grids

_RATE_HZ, _SEGMENT_S, _SEGMENTS = 5, 4, 12
_LEAST_S, _MOST_S = 6, 10
_EVENT_FRAMES = 6
"""1.2 s, so three of the ten that the network sees."""

_EVENT_SHARE = 0.02
"""Of the picture's area, for the square around it. A region is 0.028."""

_AREA_PX = 320 * 180


@dataclass(frozen=True, eq=False)
class Pasted:
    video: Labelled
    boxes: Floats
    """For each frame of the video: left, top, right and bottom as shares of the picture, or NaN."""

    def found(self, model: SceneModel) -> list[bool]:
        """For each highlight, whether the highest of its 360 weights is in a region that shows the event."""
        grids, rows = self.video.grids, np.flatnonzero(self.video.targets).tolist()
        hits = []
        for row, weights in zip(rows, attention(model, grids, rows), strict=True):
            frame, y, x = np.unravel_index(weights.argmax(), weights.shape)
            box = self.boxes[round(grids.times_s[row, frame] * _RATE_HZ)]
            left, top, right, bottom = box * np.tile(weights.shape[:0:-1], 2)
            hits.append(bool(left < x + 1 and x < right and top < y + 1 and y < bottom))
        return hits


def pasted_videos(footage: Path, backbone: Backbone, folder: Path, seed: int) -> list[Pasted]:
    """A video from each clip that is long enough: 12 random cuts of it, of which 4 have the event."""
    rng = np.random.default_rng(seed)
    made: list[Pasted] = []
    spans = Span(0, _SEGMENTS * _SEGMENT_S).split(_SEGMENT_S)
    for source in map(probe, sorted(footage.glob("*/*.mp4"))):
        if source.duration_s < _LEAST_S:
            continue
        height = 2 * round((_AREA_PX * source.height / source.width) ** 0.5 / 2)
        shown = frames(source, Span(0, _MOST_S), step_s=1 / _RATE_HZ, rough=True)
        pictures = [frame.colour(height, 2 * round(_AREA_PX / height / 2)) for frame in shown]
        targets = rng.permutation(_SEGMENTS) < _SEGMENTS // 3
        cuts = [_cut(pictures, rng) for _ in targets]
        boxes = np.full((_SEGMENTS, _SEGMENT_S * _RATE_HZ, 4), np.nan)
        for row in np.flatnonzero(targets):
            _paste(cuts[row], boxes[row], rng)
        path = folder / f"{len(made)}.mp4"
        _encode([picture for cut in cuts for picture in cut], path)
        grids = write_grids(probe(path), spans, backbone, path.with_suffix(".grids"))
        made.append(Pasted(Labelled(path.name, grids, targets.astype(float)), boxes.reshape(-1, 4)))
    return made


def _cut(pictures: list[Pixels], rng: np.random.Generator) -> list[Pixels]:
    """A random stretch, zoom and mirroring, so that the segments of a short clip differ."""
    count, (height, width) = _SEGMENT_S * _RATE_HZ, pictures[0].shape[:2]
    first, share, mirror = rng.integers(len(pictures) - count + 1), rng.uniform(0.6, 1), rng.choice([1, -1])
    top, left = (rng.random(2) * (1 - share) * [height, width]).astype(int)
    window = np.s_[top : top + int(share * height), left : left + int(share * width)]
    cut = [picture[window][:, ::mirror] for picture in pictures[first : first + count]]
    return [np.asarray(cv2.resize(picture, (width, height)), np.uint8) for picture in cut]


def _paste(cut: list[Pixels], boxes: Floats, rng: np.random.Generator) -> None:
    """A star of a random warm colour, which turns and drifts."""
    size = np.array(cut[0].shape[1::-1])
    radius = (_EVENT_SHARE * size.prod()) ** 0.5 / 2
    first, points = rng.integers(len(cut) - _EVENT_FRAMES + 1), rng.integers(6, 10)
    centre, drift = rng.uniform(radius, size - radius), rng.normal(0, radius / 3, 2)
    colour, turn = rng.integers([0, 60, 200], [80, 256, 256]).tolist(), rng.uniform(0, np.pi)
    for step in range(_EVENT_FRAMES):
        at = np.clip(centre + step * drift, radius, size - radius)
        angles = turn + 0.3 * step + np.arange(2 * points) * np.pi / points
        corners = at + radius * np.tile([1, 0.45], points)[:, None] * np.c_[np.cos(angles), np.sin(angles)]
        cv2.fillPoly(cut[first + step], [corners.round().astype(np.int32)], colour, cv2.LINE_AA)
        boxes[first + step] = np.r_[(at - radius) / size, (at + radius) / size]


def _encode(pictures: list[Pixels], path: Path) -> None:
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", rate=_RATE_HZ, options={"preset": "veryfast", "threads": "1"})
        stream.height, stream.width = pictures[0].shape[:2]
        for picture in pictures:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        file.mux(stream.encode())
