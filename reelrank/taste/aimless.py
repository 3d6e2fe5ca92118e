"""Marks that have nothing to do with any feature, and so should not move the list.

They come from a viewer who clicks at random, who enjoys the whole list and marks some of it, or who marks
whole stretches of a video alike. Among hundreds of archetypes, one always fits a few such marks by chance.
"""

from dataclasses import replace
from math import lgamma

import numpy as np

from reelrank.models.scale import sigmoid
from reelrank.records import Floats
from reelrank.taste.posterior import Evidence, Fit
from reelrank.taste.prior import Belief, Prior
from reelrank.taste.terms import LOOKING

_LOG_ODDS = (-0.3, 0.0, -1.5)  # of each against a taste, before any mark: at random, sparing and in runs
_LOG_ODDS_WITH_LOOKS = (0.0, 0.0, -5.0)  # neighbours look alike, so a taste for looks comes in runs too
# Beta priors, as counts for and against: that a verdict is a like, or that it repeats its neighbour's.
_RANDOM_LIKES, _SPARING_LIKES, _REPEATS = (20, 20), (3, 5), (9, 1)
_DISLIKE = -1.0  # what each "not for me" adds to the log odds that the viewer enjoys the whole list


def unless_aimless(prior: Prior, evidence: Evidence, fitted: Fit) -> Belief:
    """The fitted belief as far as a taste explains the verdicts better than chance, and else the prior's."""
    signs, repeats = evidence.signs, evidence.repeats
    dislikes = ((signs < 0) & ~evidence.unsaid).sum()
    at_random, sparing, in_runs = _LOG_ODDS_WITH_LOOKS if evidence.design[:, LOOKING].any() else _LOG_ODDS
    explanations = [
        at_random + _log_chance(signs, *_RANDOM_LIKES),
        sparing + _log_chance(signs, *_SPARING_LIKES) + _DISLIKE * dislikes,
        in_runs + _log_chance(signs[repeats == 0], *_RANDOM_LIKES) + _log_chance(repeats, *_REPEATS),
    ]
    aimless = sigmoid(np.logaddexp.reduce(explanations) - fitted.log_chance)
    return fitted.belief.blended(replace(prior.belief, aimless=1.0), float(aimless))


def _log_chance(tosses: Floats, heads: int, tails: int) -> float:
    """Of these ones and minus ones, from a coin whose bias has that Beta prior."""
    return _log_beta(heads + (tosses > 0).sum(), tails + (tosses < 0).sum()) - _log_beta(heads, tails)


def _log_beta(one: float, other: float) -> float:
    return lgamma(one) + lgamma(other) - lgamma(one + other)
