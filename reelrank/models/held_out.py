"""Scoring each labelled rally by models that were trained without it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import safetensors.numpy

from reelrank.models.folds import Indices, folds_of
from reelrank.models.measures import Measured, table_of
from reelrank.models.ranker import Assessment, Ranker
from reelrank.models.scale import HIGHEST, LOWEST, NEUTRAL
from reelrank.records import FEATURES, Floats, Progress

_LEAST_IN_A_FOLD = 4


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
    ranker = Ranker.fitted(pairs, _LEAST_IN_A_FOLD)
    single = fit_single(ranker.reference, pairs, _LEAST_IN_A_FOLD)
    tested = []
    for each in videos:
        own = ranker.assess(each.video)
        alone = single(own.standard[:, : len(FEATURES)]) if single else np.full(len(each.truth), NEUTRAL)
        prior = Ranker().score(each.video)
        tested.append(Tested(each.truth, each.raters, prior, alone, own.standard, own.subspaces))
    return tested


def cross_validated(videos: Sequence[Rated], progress: Progress = lambda *_: None) -> list[Tested]:
    """Each video's rallies, scored by the models of the fold that held them out."""
    folds = _folds_of_every_rally(videos)
    count = max(int(own.max()) for own in folds) + 1
    parts: list[list[Tested]] = [[] for _ in videos]
    for fold in range(count):
        progress(f"Testing on held-out labels, part {fold + 1} of {count}", fold / count)
        training = [
            Rated(each.video, np.where(own == fold, np.nan, each.truth), each.raters)
            for each, own in zip(videos, folds, strict=True)
            if (own != fold).any()
        ]
        held = [at for at, own in enumerate(folds) if (own == fold).any()]
        # Holding out the good rallies lowers a fold's whole model, which would count against it.
        shift = _mean(videos) - _mean(training)
        for at, tested in zip(held, tested_on(training, [videos[at] for at in held]), strict=True):
            parts[at].append(_rows(tested, folds[at] == fold, shift))
    return [_joined(own) for own in parts]


def _folds_of_every_rally(videos: Sequence[Rated]) -> list[Indices]:
    """A rally with no label goes with the next one that has one."""
    scored = [np.flatnonzero(np.isfinite(each.truth)) for each in videos]
    counts = [len(rows) for rows in scored]
    folds = np.split(folds_of(np.repeat(np.arange(len(videos)), counts)), np.cumsum(counts)[:-1])
    return [
        own[np.minimum(rows.searchsorted(np.arange(len(each.truth))), len(rows) - 1)]
        for each, rows, own in zip(videos, scored, folds, strict=True)
    ]


def _mean(videos: Sequence[Rated]) -> float:
    return float(np.nanmean(np.concatenate([each.truth for each in videos])))


def _rows(tested: Tested, rows: np.ndarray, shift: float) -> Tested:
    def moved(scores: Floats) -> Floats:
        return np.clip(scores + shift, LOWEST, HIGHEST)[rows]

    parts = tested.prior[rows], moved(tested.single), tested.standard[rows], moved(tested.subspaces)
    return Tested(tested.truth, tested.raters, *parts)


def _joined(stretches: list[Tested]) -> Tested:
    """A video's folds are stretches that follow each other."""
    names = ("prior", "single", "standard", "subspaces")
    parts = (np.concatenate([getattr(each, name) for each in stretches]) for name in names)
    return Tested(stretches[0].truth, stretches[0].raters, *parts)
