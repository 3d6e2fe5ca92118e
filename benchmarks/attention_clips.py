"""YouTube Highlights as grids: a clip's frames are itself and the two that overlap it, and its regions are
appearance, motion and sound. Each has channels of its own, and is zero in the others.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

from benchmarks.highlights import STREAMS, domains_in
from reelrank.models.attention.labelled import Labelled
from reelrank.records import Floats
from reelrank.scene.grids import Grids, Singles, writing

_COMPONENTS = 64


@dataclass(frozen=True, eq=False)
class Video:
    domain: str
    spans_s: Floats
    streams: list[Singles]
    kept: Floats
    official_training: bool
    umt: str


def videos_in(folder: Path) -> Iterator[Video]:
    for domain in domains_in(folder):
        for video in np.unique(domain.video_of):
            rows = np.flatnonzero(domain.video_of == video)
            yield Video(
                domain.name,
                domain.frames[rows] / domain.rate_hz[rows, None],
                [np.sqrt(domain.streams[name][rows].clip(0), dtype=np.float32) for name in STREAMS],
                domain.kept[rows].astype(float),
                bool(domain.training[rows[0]]),
                str(domain.umt[rows[0]]),
            )


def as_grids(
    training: Sequence[Video], test: Sequence[Video], folder: Path
) -> tuple[list[Labelled], list[Labelled]]:
    """The 4,096 features are first cut down to about a backbone's width, by the training videos alone."""
    narrowed = [_narrowing([video.streams[at] for video in training]) for at in range(len(STREAMS))]
    made = []
    for number, video in enumerate([*training, *test]):
        values = np.stack([narrow(own) for narrow, own in zip(narrowed, video.streams, strict=True)], axis=1)
        cells = np.einsum("nmc,mk->nmkc", values, np.eye(len(STREAMS), dtype=np.float32))
        cells = cells.reshape(len(values), 1, len(STREAMS), -1)
        path = folder / f"{number}.grids"
        with writing(path, "i3d-pann", cells.shape[1:]) as writer:
            for row, (start_s, end_s) in enumerate(video.spans_s):
                rows = np.clip([row - 1, row, row + 1], 0, len(cells) - 1)
                writer.add((start_s, end_s), video.spans_s[rows].mean(axis=1), cells[rows], len(rows))
        made.append(Labelled(path.name, Grids.open(path), video.kept, noisy=True, domain=video.domain))
    return made[: len(training)], made[len(training) :]


def _narrowing(videos: Sequence[Singles]) -> Callable[[Singles], Singles]:
    """Principal components. Like a ReLU's outputs, none may be negative, so each sign gets a channel."""
    clips = np.concatenate(videos)[::2]
    spread = clips.std(axis=0) + 1e-3
    pca = PCA(_COMPONENTS, svd_solver="randomized", iterated_power=2, random_state=0).fit(clips / spread)
    within = np.concatenate([(own := pca.transform(each / spread)) - own.mean(axis=0) for each in videos])

    def narrow(values: Singles) -> Singles:
        components = pca.transform(values / spread) / within.std()
        return np.c_[components, -components].clip(0)

    return narrow


def average_precision(scores: Floats, kept: Floats) -> float:
    """UMT's formula: the area under precision against recall, by trapezoids, and 0 with no highlight."""
    hits = kept[np.argsort(-scores, kind="stable")] > 0
    precisions = hits.cumsum() / np.arange(1, len(hits) + 1)
    return float(((np.r_[1, precisions[:-1]] + precisions) / 2)[hits].sum() / max(hits.sum(), 1))
