"""The combined model: three submodels, each a stated prior until it is trained."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reelrank.errors import BadInput
from reelrank.models.measures import Measured, numbers, pictured, table_of
from reelrank.models.model_file import packed, unpacked
from reelrank.models.normalise import STATED_REFERENCE, Reference, reference_of, standard_looks
from reelrank.models.scale import HIGHEST, LOWEST, NEUTRAL, from_log_odds
from reelrank.models.svr import Svr
from reelrank.records import COLUMNS, FEATURES, MODES, SCENE, Analysis, Floats, Mode

SCORING_VERSION = 3
"""Stored beside each assessment. Raise it when the same model would score the same features otherwise."""

LEAST_LABELS = 8
WEIGHED = (*COLUMNS, SCENE)
EQUAL_WEIGHTS = np.full(len(WEIGHED), 1 / len(WEIGHED))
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

    by: "Ranker | None" = None
    """The model that made it, where that may not be the one that a taste builds on."""

    scene: Floats | None = None
    """(n,): the attention network's scores."""

    looks: Floats | None = None
    """(n, LOOKS), in standard units."""

    general: bool = False
    """Its segments are pieces of general video, whose features have other words."""

    @property
    def parts(self) -> Floats:
        """(n, 4): the scores of all that is `WEIGHED`."""
        scene = np.full(len(self.subspaces), np.nan) if self.scene is None else self.scene
        return np.column_stack([self.subspaces, scene])

    @cached_property
    def key(self) -> int:
        """The same whenever the same video comes again, with its extras or without."""
        return hash((self.name, self.standard[:, : len(FEATURES)].tobytes()))

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """Which subspaces the video has."""
        return np.r_[np.isfinite(self.subspaces).all(axis=0), self.scene is not None]

    def shares(self, weights: Floats = EQUAL_WEIGHTS) -> Floats:
        """The weights, rescaled over the subspaces that the video has."""
        shares = weights * self.present if weights[self.present].any() else EQUAL_WEIGHTS * self.present
        return shares / shares.sum() if shares.any() else shares

    @cached_property
    def lifts(self) -> Floats:
        """(n, 4): how far above neutral each subspace scores; 0 for one that the video lacks."""
        return np.where(self.present, self.parts - NEUTRAL, 0)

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
    modes: frozenset[Mode] = frozenset(MODES)
    """Of the videos that it was trained on, where that is known."""

    @classmethod
    def fit(cls, videos: Iterable[tuple[Measured, ArrayLike]]) -> Self:
        """Train on one (features, scores) pair per video. An unscored rally's score is NaN."""
        videos = list(videos)
        pairs = [_labelled(video) for video in videos]
        truth = np.concatenate([np.empty(0), *(scores for _, scores in pairs)])
        if obstacle := training_obstacle(truth[np.isfinite(truth)]):
            raise BadInput(obstacle)
        if not (ranker := cls.fitted(pairs, LEAST_LABELS)).submodels:
            raise BadInput("The scored rallies do not differ in any feature, so there is nothing to learn.")
        modes = ([each.mode] if isinstance(each, Analysis) else MODES for each, _ in videos)
        return replace(ranker, modes=frozenset().union(*modes))

    @classmethod
    def fitted(cls, pairs: Sequence[tuple[Floats, Floats]], least_rows: int) -> Self:
        """As `fit`, on checked tables. A subspace with fewer labelled rallies keeps its prior."""
        from reelrank.models.training import fit_subspaces  # scikit-learn is slow to import

        reference = reference_of([table for table, _ in pairs])
        return cls(reference, fit_subspaces(reference, pairs, least_rows))

    def assess(self, video: Rallies) -> Assessment:
        if isinstance(video, Assessment):
            return video
        table = table_of(video)
        standard = self.reference.standardise(table)
        subspaces = np.full((len(table), len(COLUMNS)), np.nan)
        for index, (name, columns) in enumerate(COLUMNS.items()):
            if np.isfinite(table[:, columns]).any():
                subspaces[:, index] = self.submodel(name)(standard[:, columns])
        scene, looks = pictured(video)
        general = isinstance(video, Analysis) and video.mode == "general"
        return Assessment(
            standard,
            subspaces,
            general=general,
            scene=scene,
            looks=looks if looks is None else standard_looks(looks),
        )

    def submodel(self, subspace: str) -> Callable[[Floats], Floats]:
        """From that subspace's features, in standard units, to its scores."""
        return self.submodels.get(subspace, _prior)

    def score(self, video: Rallies) -> Floats:
        """The combined score of each rally, from 0.1 to 1.0, with equal weights."""
        return self.assess(video).combined()

    def for_mode(self, mode: str) -> "Ranker":
        """This model if it was made for that mode, or else the prior."""
        return self if mode in self.modes else Ranker()

    def caveat(self, mode: str) -> str:
        """What to tell the user when `for_mode` gives the prior, or an empty string."""
        return (
            "" if mode in self.modes else f"The model was not made for {mode} video, so the prior ranks it."
        )

    def to_bytes(self) -> bytes:
        """The whole model as safetensors. This is the model file."""
        return packed(self.reference, self.submodels, self.modes)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(*unpacked(data))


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
