"""What a viewer's liking of a rally is a weighted sum of."""

from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from reelrank.models.ranker import Assessment, Ranker
from reelrank.models.scale import NEUTRAL, to_log_odds
from reelrank.records import COLUMNS, EXTRAS, FEATURES, Floats

NAMES = (*FEATURES, *EXTRAS)
LENGTH = NAMES.index("hd")

# Each subspace's part in the combined log odds, each feature and extra, and how middling the length is.
TRUSTS = slice(0, len(COLUMNS))
LEANINGS = slice(TRUSTS.stop, TRUSTS.stop + len(NAMES))
MIDDLING = LEANINGS.stop
TERMS = MIDDLING + 1
PANEL = np.r_[np.ones(TRUSTS.stop), np.zeros(TERMS - TRUSTS.stop)]
"""The parameters that give the combined model's own log odds."""

OF_SUBSPACE = [
    [index, *(LEANINGS.start + column for column in columns), *[MIDDLING] * (LENGTH in columns)]
    for index, columns in enumerate(COLUMNS.values())
]

_USUAL_RALLIES, _USUAL_CORRELATION = 2000, 0.25
_known: WeakKeyDictionary[Assessment, Floats] = WeakKeyDictionary()


def terms_of(rallies: Assessment) -> Floats:
    """(n, TERMS), kept for as long as the assessment is."""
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
    """(3, TERMS): how many times over each term repeats a subspace's own submodel."""

    def spread(self, parameters: Floats) -> float:
        """Of the terms' sum, so weighted. Never quite 0, so that it can divide."""
        return float(np.sqrt(parameters @ self.covariance @ parameters + 1e-18))


@lru_cache(maxsize=8)
def usual_under(ranker: Ranker) -> Usual:
    draws = np.random.default_rng(0).normal(size=(_USUAL_RALLIES // 2, 1 + len(NAMES)))
    half = np.sqrt(_USUAL_CORRELATION) * draws[:, :1] + np.sqrt(1 - _USUAL_CORRELATION) * draws[:, 1:]
    standard = np.vstack([half, -half])
    subspaces = [ranker.submodel(name)(standard[:, columns]) for name, columns in COLUMNS.items()]
    terms = terms_of(Assessment(standard, np.column_stack(subspaces)))
    covariance = np.cov(terms.T)
    slopes, follows = np.zeros((len(NAMES), TERMS)), np.zeros((len(COLUMNS), TERMS))
    slopes[:, TRUSTS] = np.linalg.lstsq(standard, terms[:, TRUSTS])[0]
    slopes[:, LEANINGS] = np.eye(len(NAMES))
    variances = covariance.diagonal()[TRUSTS]
    for index, own in enumerate(OF_SUBSPACE):
        # Beside a nearly flat submodel, the least leaning would count as an enormous weight.
        follows[index, own] = covariance[index, own] / max(variances[index], variances.mean() / 2, 1e-9)
        follows[index, index] = 1
    return Usual(terms.mean(axis=0), covariance, slopes, follows)
