"""What a viewer's liking of a rally is a weighted sum of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from reelrank.models.ranker import WEIGHED, Assessment, Ranker
from reelrank.models.scale import NEUTRAL, from_log_odds, to_log_odds
from reelrank.records import COLUMNS, EXTRAS, FEATURES, LOOKS, SCENE, Floats

NAMES = (*FEATURES, *EXTRAS)
PARTS = (*NAMES, SCENE, "looks")
"""What a score is explained by."""

LENGTH = NAMES.index("hd")

# Each subspace's part in the combined log odds, each feature and extra, how middling the length is, and
# each component of the looks. What a video lacks is 0.
TRUSTS = slice(0, len(WEIGHED))
SCENE_TRUST = len(COLUMNS)
LEANINGS = slice(TRUSTS.stop, TRUSTS.stop + len(NAMES))
MIDDLING = LEANINGS.stop
LOOKING = slice(MIDDLING + 1, MIDDLING + 1 + LOOKS)
TERMS = LOOKING.stop
PANEL = np.r_[np.ones(TRUSTS.stop), np.zeros(TERMS - TRUSTS.stop)]
"""The parameters that give the combined model's own log odds."""

OF_SUBSPACE = [
    [index, *(LEANINGS.start + column for column in columns), *[MIDDLING] * (LENGTH in columns)]
    for index, columns in enumerate(COLUMNS.values())
] + [[SCENE_TRUST]]

LOOK_VARIANCES = 1 / np.arange(1, LOOKS + 1)
"""As shares of the first's, about as they fall in real footage."""

_USUAL_RALLIES, _USUAL_CORRELATION = 2000, 0.25
_known: WeakKeyDictionary[Assessment, Floats] = WeakKeyDictionary()


Rows = Sequence[int] | NDArray[np.int_] | slice


def terms_of(rallies: Assessment, rows: Rows = np.s_[:]) -> Floats:
    """(rows, TERMS)"""
    terms = _but_for_looks(rallies)[rows]
    return np.hstack([terms, np.zeros((len(terms), LOOKS)) if rallies.looks is None else rallies.looks[rows]])


def weighed_terms(rallies: Assessment, parameters: Floats, rows: Rows) -> Floats:
    """`terms_of(rallies, rows) @ parameters`, without copying a whole library's terms."""
    liking = _but_for_looks(rallies)[rows] @ parameters[: LOOKING.start]
    if rallies.looks is not None:
        liking += rallies.looks[rows] @ parameters[LOOKING].astype(rallies.looks.dtype)
    return liking


def _but_for_looks(rallies: Assessment) -> Floats:
    """Kept for as long as the assessment is."""
    if (terms := _known.get(rallies)) is None:
        parts = rallies.lifts * rallies.shares() * steepness(rallies.combined())[:, None]
        terms = _known[rallies] = np.column_stack([parts, rallies.standard, _middling(rallies.standard)])
    return terms


def steepness(scores: Floats) -> Floats:
    """Log odds per unit of score, on the way from neutral to each of these."""
    scores = np.where(np.abs(scores - NEUTRAL) < 1e-6, NEUTRAL + 1e-6, scores)
    return to_log_odds(scores) / (scores - NEUTRAL)


def _middling(standard: Floats) -> Floats:
    """0 at the usual length, and falling to either side. It has about the spread of a feature."""
    return -2.5 * (np.hypot(standard[:, LENGTH], 0.7) - 0.7)


@dataclass(frozen=True, eq=False)
class Usual:
    """How the terms behave under one ranker, over the rallies of a usual match."""

    mean: Floats
    covariance: Floats
    slopes: Floats
    """(10, TERMS): how far each term rises with one standard unit of a feature."""

    follows: Floats
    """(4, TERMS): how many times over each term repeats a subspace's own submodel."""

    def spread(self, parameters: Floats) -> float:
        """Of the terms' sum, so weighted. Never quite 0, so that it can divide."""
        return float(np.sqrt(parameters @ self.covariance @ parameters + 1e-18))


@lru_cache(maxsize=8)
def usual_under(ranker: Ranker, with_scene: bool) -> Usual:
    draws = np.random.default_rng(0).normal(size=(_USUAL_RALLIES // 2, 1 + len(NAMES)))
    half = np.sqrt(_USUAL_CORRELATION) * draws[:, :1] + np.sqrt(1 - _USUAL_CORRELATION) * draws[:, 1:]
    standard = np.vstack([half, -half])
    subspaces = [ranker.submodel(name)(standard[:, columns]) for name, columns in COLUMNS.items()]
    own = np.random.default_rng(1).normal(size=len(draws))
    seen = np.sqrt(_USUAL_CORRELATION) * draws[:, 0] + np.sqrt(1 - _USUAL_CORRELATION) * own
    scene = from_log_odds(np.r_[seen, -seen]) if with_scene else None
    terms = terms_of(Assessment(standard, np.column_stack(subspaces), scene=scene))
    covariance = np.cov(terms.T)
    covariance[LOOKING, LOOKING] = np.diag(LOOK_VARIANCES / LOOK_VARIANCES.mean())
    slopes, follows = np.zeros((len(NAMES), TERMS)), np.zeros((len(WEIGHED), TERMS))
    slopes[:, TRUSTS] = np.linalg.lstsq(standard, terms[:, TRUSTS])[0]
    slopes[:, LEANINGS] = np.eye(len(NAMES))
    variances = covariance.diagonal()[: SCENE_TRUST + with_scene]
    for index, its in enumerate(OF_SUBSPACE[: len(variances)]):
        # Beside a nearly flat submodel, the least leaning would count as an enormous weight.
        follows[index, its] = covariance[index, its] / max(variances[index], variances.mean() / 2, 1e-9)
        follows[index, index] = 1
    return Usual(terms.mean(axis=0), covariance, slopes, follows)
