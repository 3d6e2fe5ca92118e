"""The combined model: three submodels, each a stated prior until it is trained."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike, NDArray

from reelrank.errors import BadInput
from reelrank.models.measures import Measured, numbers, table_of
from reelrank.models.normalise import STATED_REFERENCE, Reference, reference_of
from reelrank.models.scale import HIGHEST, LOWEST, NEUTRAL, from_log_odds
from reelrank.models.svr import Svr
from reelrank.records import COLUMNS, FEATURES, Floats

SCORING_VERSION = 2
"""Stored beside each assessment. Raise it when the same model would score the same features otherwise."""

LEAST_LABELS = 8
EQUAL_WEIGHTS = np.full(len(COLUMNS), 1 / len(COLUMNS))
_PRIOR_SLOPE = 1.7  # the logistic curve nearest the normal distribution: scores spread evenly


@dataclass(frozen=True, eq=False)
class Assessment:
    """What a ranker makes of one video, before any viewer's taste."""

    standard: Floats
    """(n, 10): the seven features and then the extras, in standard units."""

    subspaces: Floats
    """(n, 3): the visual, audio and temporal scores; NaN for a subspace that the video lacks."""

    name: Hashable = None
    """Tells this video from another with the same features. It is not stored."""

    @cached_property
    def key(self) -> int:
        """The same whenever the same video comes again, with its extras or without."""
        return hash((self.name, self.standard[:, : len(FEATURES)].tobytes()))

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """Which subspaces the video has."""
        return np.asarray(np.isfinite(self.subspaces).all(axis=0))

    def shares(self, weights: Floats = EQUAL_WEIGHTS) -> Floats:
        """The weights, rescaled over the subspaces that the video has."""
        shares = weights * self.present if weights[self.present].any() else EQUAL_WEIGHTS * self.present
        return shares / shares.sum() if shares.any() else shares

    @cached_property
    def lifts(self) -> Floats:
        """(n, 3): how far above neutral each subspace scores; 0 for one that the video lacks."""
        return np.where(self.present, self.subspaces - NEUTRAL, 0)

    def combined(self, weights: Floats = EQUAL_WEIGHTS) -> Floats:
        """The weighted sum (equation 1 of the paper), over the subspaces that the video has."""
        return np.clip(NEUTRAL + self.lifts @ self.shares(weights), LOWEST, HIGHEST)


Rallies: TypeAlias = Measured | Assessment
"""Every rally of one video."""


@dataclass(frozen=True, eq=False)
class Ranker:
    """`Ranker()` is the untrained prior: more of each feature is more exciting."""

    reference: Reference = STATED_REFERENCE
    submodels: Mapping[str, Svr] = field(default_factory=dict)

    @classmethod
    def fit(cls, videos: Iterable[tuple[Measured, ArrayLike]]) -> Self:
        """Train on one (features, scores) pair per video. An unscored rally's score is NaN."""
        from reelrank.models.training import fit_submodels  # scikit-learn is slow to import

        pairs = [_labelled(video) for video in videos]
        truth = np.concatenate([np.empty(0), *(scores for _, scores in pairs)])
        scored = np.isfinite(truth)
        if obstacle := training_obstacle(truth[scored]):
            raise BadInput(obstacle)
        reference = reference_of([table for table, _ in pairs])
        standard = np.vstack([reference.standardise(table) for table, _ in pairs])
        submodels = fit_submodels(standard[scored, : len(FEATURES)], truth[scored], LEAST_LABELS)
        if not submodels:
            raise BadInput("The scored rallies do not differ in any feature, so there is nothing to learn.")
        return cls(reference, submodels)

    def assess(self, video: Rallies) -> Assessment:
        if isinstance(video, Assessment):
            return video
        table = table_of(video)
        standard = self.reference.standardise(table)
        subspaces = np.full((len(table), len(COLUMNS)), np.nan)
        for index, (name, columns) in enumerate(COLUMNS.items()):
            if np.isfinite(table[:, columns]).any():
                subspaces[:, index] = self.submodel(name)(standard[:, columns])
        return Assessment(standard, subspaces)

    def submodel(self, subspace: str) -> Callable[[Floats], Floats]:
        """From that subspace's features, in standard units, to its scores."""
        return self.submodels.get(subspace, _prior)

    def score(self, video: Rallies) -> Floats:
        """The combined score of each rally, from 0.1 to 1.0, with equal weights."""
        return self.assess(video).combined()

    def to_bytes(self) -> bytes:
        """The whole model as safetensors."""
        parts: dict[str, Reference | Svr] = {"reference": self.reference, **self.submodels}
        return _pack({f"{name}.{key}": a for name, part in parts.items() for key, a in vars(part).items()})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            arrays = safetensors.numpy.load(data)
        except safetensors.SafetensorError as error:
            raise BadInput(f"This is not a stored model: {error}") from error
        if "reference.centre" not in arrays:
            raise BadInput("This is not a stored model: it holds other arrays.")

        def part(name: str, kind: type[Reference | Svr]) -> list[Floats]:
            return [arrays[f"{name}.{key.name}"] for key in fields(kind)]

        submodels = {name: Svr(*part(name, Svr)) for name in COLUMNS if f"{name}.support" in arrays}
        return cls(Reference(*part("reference", Reference)).completed(), submodels)


def training_obstacle(scores: Floats) -> str:
    """Why these scores are not yet enough to train on, or an empty string."""
    if (lacking := LEAST_LABELS - len(scores)) > 0:
        return f"Training needs {LEAST_LABELS} scored rallies: score {lacking} more."
    if np.ptp(scores) < 0.099:
        return "Every rally has the same score. Score the dull ones low and the exciting ones high."
    return ""


def _prior(standard: Floats) -> Floats:
    return from_log_odds(_PRIOR_SLOPE * standard.sum(axis=1) / np.sqrt(standard.shape[1]))


def _labelled(pair: tuple[Measured, ArrayLike]) -> tuple[Floats, Floats]:
    try:
        video, scores = pair
    except (TypeError, ValueError):
        raise BadInput("Training takes a list of (features, scores) pairs, one per video.") from None
    table, truth = table_of(video), numbers(scores, "Scores")
    if truth.shape != (len(table),):
        raise BadInput(f"A video of {len(table)} rallies needs as many scores; got shape {truth.shape}.")
    if (outside := truth[(truth < LOWEST - 1e-6) | (truth > HIGHEST + 1e-6)]).size:
        raise BadInput(f"Scores must lie from {LOWEST} to {HIGHEST}; got {outside[0]:g}.")
    return table, truth


def _pack(arrays: Mapping[str, Floats]) -> bytes:
    return safetensors.numpy.save({key: np.ascontiguousarray(array) for key, array in arrays.items()})
