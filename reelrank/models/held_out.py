"""Scoring each labelled rally by models that were trained without it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import safetensors.numpy

from reelrank.errors import BadInput
from reelrank.models.folds import LEAST_TO_TRAIN, Indices, folds_of
from reelrank.models.measures import Measured, table_of
from reelrank.models.metrics import comparable
from reelrank.models.ranker import Assessment, Ranker, training_obstacle
from reelrank.models.scale import NEUTRAL
from reelrank.records import FEATURES, Floats, Progress


@dataclass(frozen=True, eq=False)
class Rated:
    """Every rally of one video, and what people made of them."""

    video: Measured
    truth: Floats
    """(n,): the mean over the raters; NaN for a rally that has none."""

    raters: Floats
    """(raters, n), NaN where one gave no score. A row is the same rater in every video of a set."""


@dataclass(frozen=True, eq=False)
class Tested:
    """One video as the prior and the models that never saw its labels score it. Each array has n rows."""

    truth: Floats
    raters: Floats
    """(raters, n), as in `Rated`."""

    prior: Floats
    single: Floats
    """By one SVR on all seven features, the paper's baseline."""

    standard: Floats
    subspaces: Floats
    """These two are the combined model's `Assessment`."""

    @property
    def assessment(self) -> Assessment:
        return Assessment(self.standard, self.subspaces)

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save({key: np.ascontiguousarray(each) for key, each in vars(self).items()})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**safetensors.numpy.load(data))


def tested_on(training: Sequence[Rated], videos: Sequence[Rated]) -> list[Tested]:
    """Train the combined and the single model on `training`, and score `videos` with them."""
    from reelrank.models.training import fit_single  # scikit-learn is slow to import

    pairs = [(table_of(each.video), each.truth) for each in training]
    ranker = Ranker.fitted(pairs, LEAST_TO_TRAIN)
    single = fit_single(ranker.reference, pairs, LEAST_TO_TRAIN)
    tested = []
    for each in videos:
        own = ranker.assess(each.video)
        alone = single(own.standard[:, : len(FEATURES)]) if single else np.full(len(each.truth), NEUTRAL)
        prior = Ranker().score(each.video)
        tested.append(Tested(each.truth, each.raters, prior, alone, own.standard, own.subspaces))
    return tested


def cross_validated(videos: Sequence[Rated], progress: Progress = lambda *_: None) -> list[Tested]:
    """Each video's rallies, scored by the models of the fold that held them out."""
    labels = _labels(videos)
    if len(labels) < 2:
        raise BadInput(training_obstacle(labels))
    folds = _folds_of_every_rally(videos)
    count = int(np.concatenate(folds).max()) + 1
    groups = comparable([each.truth for each in videos])
    across_folds = any(np.ptp(np.concatenate([folds[at] for at in group])) for group in groups)
    parts: list[list[Tested]] = [[] for _ in videos]
    for fold in range(count):
        progress(f"Testing on held-out labels, part {fold + 1} of {count}", fold / count)
        training = [
            replace(each, truth=np.where(own == fold, np.nan, each.truth))
            for each, own in zip(videos, folds, strict=True)
            if (own != fold).any()
        ]
        if across_folds:
            # Holding out good rallies lowers that fold's whole model, which would rank them under the other
            # folds' rallies. All models get one level instead, and a level that all share tells no order.
            shift = labels.mean() - _labels(training).mean()
            training = [replace(each, truth=each.truth + shift) for each in training]
        held = [at for at, own in enumerate(folds) if (own == fold).any() or not len(own)]
        for at, tested in zip(held, tested_on(training, [videos[at] for at in held]), strict=True):
            parts[at].append(tested)
    return [_joined(*each) for each in zip(parts, folds, strict=True)]


def _labels(videos: Sequence[Rated]) -> Floats:
    truth = np.concatenate([np.empty(0), *(each.truth for each in videos)])
    return truth[np.isfinite(truth)]


def _folds_of_every_rally(videos: Sequence[Rated]) -> list[Indices]:
    """A rally with no label goes with the next one that has one, and a video with none to the first fold."""
    scored = [np.flatnonzero(np.isfinite(each.truth)) for each in videos]
    counts = [len(rows) for rows in scored]
    folds = np.split(folds_of(np.repeat(np.arange(len(videos)), counts)), np.cumsum(counts)[:-1])
    return [
        own[rows[:-1].searchsorted(np.arange(len(each.truth)))]
        if len(own)
        else np.zeros(len(each.truth), int)
        for each, rows, own in zip(videos, scored, folds, strict=True)
    ]


def _joined(parts: list[Tested], folds: Indices) -> Tested:
    """Each rally as its own fold scored it. `parts` holds the whole video by each of its folds, in order."""
    own = np.unique(folds, return_inverse=True)[1], np.arange(len(folds))
    names = "single", "standard", "subspaces"
    return replace(parts[0], **{name: np.stack([getattr(p, name) for p in parts])[own] for name in names})
