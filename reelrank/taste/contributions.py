"""How much of a rally's score each feature accounts for."""

from collections.abc import Sequence
from itertools import product
from math import comb

import numpy as np

from reelrank.models.catalogue import home_of
from reelrank.models.ranker import Assessment, Ranker
from reelrank.models.scale import NEUTRAL, from_log_odds
from reelrank.records import COLUMNS, SCENE, Floats
from reelrank.taste.bayes import BayesLearner
from reelrank.taste.terms import (
    LEANINGS,
    LENGTH,
    LOOKING,
    MIDDLING,
    NAMES,
    PARTS,
    SCENE_TRUST,
    TRUSTS,
    steepness,
    terms_of,
)


def under_weights(ranker: Ranker, rallies: Assessment, rows: Sequence[int], weights: Floats) -> Floats:
    """(rows, PARTS): they add up to the score less that of a rally that is average in every way."""
    return _through_own_models(ranker, rallies, rows, np.tile(rallies.shares(weights), (len(rows), 1)))


def under_bayes(learner: BayesLearner, rallies: Assessment, rows: Sequence[int]) -> Floats:
    """The same for the score that the features alone give, whatever mark the rally bears."""
    terms, parameters = terms_of(rallies, rows), learner.parameters
    combined = NEUTRAL + rallies.lifts[rows] @ rallies.shares()
    gains = steepness(combined)[:, None] * rallies.shares() * parameters[TRUSTS]
    log_odds = _through_own_models(learner.ranker, rallies, rows, gains)
    log_odds[:, : len(NAMES)] += terms[:, LEANINGS] * parameters[LEANINGS]
    log_odds[:, PARTS.index("looks")] = terms[:, LOOKING] @ parameters[LOOKING]
    log_odds[:, LENGTH] += terms[:, MIDDLING] * parameters[MIDDLING]
    # The map onto the scale is curved, so each part gets the slope of the chord.
    liking, total = learner.guess(rallies, rows), log_odds.sum(axis=1)
    total[np.abs(total) < 1e-6] = 1e-6
    return log_odds * ((from_log_odds(liking) - from_log_odds(liking - total)) / total)[:, None]


def _through_own_models(ranker: Ranker, rallies: Assessment, rows: Sequence[int], gains: Floats) -> Floats:
    """A list across videos may mix modes, each with its own model."""
    makers = [home_of(rallies, row)[0].by or ranker for row in rows]
    standard, parts = rallies.standard[rows], np.zeros((len(rows), len(PARTS)))
    parts[:, PARTS.index(SCENE)] = gains[:, SCENE_TRUST] * rallies.lifts[rows, SCENE_TRUST]
    for maker in set(makers):
        own = [each is maker for each in makers]
        parts[own, : len(NAMES)] = _through_submodels(maker, standard[own], gains[own])
    return parts


def _through_submodels(ranker: Ranker, standard: Floats, gains: Floats) -> Floats:
    """Each feature's exact Shapley value in its submodel, against an average rally, times that one's gain."""
    parts = np.zeros((len(standard), len(NAMES)))
    for index, (name, columns) in enumerate(COLUMNS.items()):
        size = len(columns)
        subsets = np.array(list(product((0, 1), repeat=size)))
        variants = (standard[:, None, columns] * subsets).reshape(-1, size)
        scores = ranker.submodel(name)(variants).reshape(len(standard), len(subsets))
        others = subsets.sum(axis=1, keepdims=True) - subsets
        chances = np.array([1 / (size * comb(size - 1, count)) for count in range(size)])
        parts[:, columns] = gains[:, [index]] * (scores @ ((2 * subsets - 1) * chances[others]))
    return parts
