"""Real people: what the owners of home videos kept in their own edits (YouTube Highlights).

The data has no video, so the ranker's columns are filled from its pooled features.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.highlights import domains_in
from reelrank import Ranker, Taste
from reelrank.models.folds import Indices
from reelrank.models.measures import Measures
from reelrank.models.ranker import Assessment
from reelrank.records import EXTRAS, Floats
from reelrank.scene.components import Components
from tests.simulated import TYPICAL

_COMPONENTS, _RIDGE = 128, 10_000
_CONTEXT_CLIPS = 5
_TYPICAL_EXTRAS = np.array([5.0, 0.7, 5.0])


@dataclass(frozen=True, eq=False)
class Owner:
    ranker: Ranker
    """Trained on other videos of the same domain."""

    video: Assessment
    kept: NDArray[np.int8]
    """Per clip: 1 kept, -1 left out, 0 borderline."""

    frames: NDArray[np.int32]
    """Each clip's first and last."""

    def accuracy(self, method: str | None, with_looks: bool) -> float:
        """Learn from either half and rank the other. NaN if neither has a kept and a left-out clip."""
        middle = (self.frames.min() + self.frames.max()) / 2
        # Clips overlap, so one that spans the middle belongs to neither half.
        early, late = self.frames[:, 1] <= middle, self.frames[:, 0] >= middle
        video, shares = self.video if with_looks else replace(self.video, looks=None), []
        for marked, ranked in ((early, late), (late, early)):
            taste = Taste(self.ranker, method or "subspace")
            if method:
                rows = np.flatnonzero(marked & (self.kept != 0)).tolist()
                taste.update(video, {row: bool(self.kept[row] > 0) for row in rows})
            scores = taste.score(video)
            wins = scores[ranked & (self.kept > 0), None] > scores[ranked & (self.kept < 0)]
            if wins.size:
                shares.append(wins.mean())
        return float(np.mean(shares)) if shares else np.nan


def owners_in(folder: Path, *, tuning: bool = False) -> Iterator[Owner]:
    """Those of the authors' test videos. For tuning, half of their training videos in turn instead."""
    for domain in domains_in(folder):
        video_of, kept, frames = domain.video_of, domain.kept, domain.frames
        streams = [domain.centred(stream) for stream in domain.streams.values()]
        target = domain.centred(kept.astype(float))
        pooled = [each.astype(np.float32) for each in domain.by_video(domain.streams["rgb"].clip(0))]
        official = np.bincount(video_of, domain.training) > 0
        odd = np.arange(len(official)) % 2 == 1
        halves = official & odd, official & ~odd
        for training, unseen in (halves, halves[::-1]) if tuning else [(official, ~official)]:
            videos = _measures(streams, target, video_of, training[video_of])
            scores = 0.55 + 0.22 * target
            ranker = Ranker.fit((videos[each], scores[video_of == each]) for each in np.flatnonzero(training))
            components = Components.fit(pooled[each] for each in np.flatnonzero(training))
            for each in np.flatnonzero(unseen):
                clips, video = video_of == each, replace(videos[each], looks=components.of(pooled[each]))
                yield Owner(ranker, ranker.assess(video), kept[clips], frames[clips])


def _measures(
    streams: list[Floats], target: Floats, video_of: Indices, training: NDArray[np.bool_]
) -> list[Measures]:
    """Per video. Only the training videos' labels are used, and never a video's own."""
    reduced, guesses = [], np.empty((len(target), len(streams)))
    for index, stream in enumerate(streams):
        scaled = stream / (stream[training].std(axis=0) + 0.001)
        reduced.append(PCA(_COMPONENTS, random_state=0).fit(scaled[training]).transform(scaled))
        known = reduced[-1][training], target[training]
        guesses[:, index] = Ridge(_RIDGE).fit(*known).predict(reduced[-1])
        guesses[training, index] = cross_val_predict(
            Ridge(_RIDGE), *known, groups=video_of[training], cv=GroupKFold(4)
        )
    picture = np.hstack(reduced[:2])
    return [
        _of_video(guesses[clips], picture[clips])
        for clips in (video_of == each for each in range(video_of.max() + 1))
    ]


def _of_video(guesses: Floats, picture: Floats) -> Measures:
    """Visual: the guesses from appearance and from motion. Audio: the guess from sound, and its local mean.

    Temporal: the guess for the clip before, for the clip after, and its local mean.
    Extras: the main axes of this video's own pictures.
    """
    overall = guesses.mean(axis=1)
    around = np.pad(overall, 1, mode="edge")
    sound, context = uniform_filter1d([guesses[:, 2], overall], _CONTEXT_CLIPS)
    axes = np.linalg.svd(picture, full_matrices=False)[0][:, : len(EXTRAS)]
    columns = np.column_stack([guesses, sound, around[:-2], around[2:], context, axes])
    positive = np.exp(0.4 * (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-12))
    return Measures(TYPICAL * positive[:, : len(TYPICAL)], _TYPICAL_EXTRAS * positive[:, len(TYPICAL) :])
