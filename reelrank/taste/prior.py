"""What viewers are like before any mark: a mixture of archetypes, each with room to differ.

A viewer is a parameter per term and then a generosity, in log odds that a rally satisfies them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise, product

import numpy as np

from reelrank.records import EXTRAS, FEATURES, Floats
from reelrank.taste.terms import (
    LEANINGS,
    LOOK_VARIANCES,
    LOOKING,
    MIDDLING,
    PANEL,
    SCENE_TRUST,
    TERMS,
    TRUSTS,
)

# The odds among viewers who care for the panel's taste, one subspace, one feature, two features, or all.
_AS_PANEL, _ONE_SUBSPACE, _ONE_FEATURE, _TWO_FEATURES, _EVERYTHING = 0.29, 0.14, 0.19, 0.19, 0.14
_CONTRARY = 0.03  # of those who care for the panel's taste or for a subspace, these want less of it
_STRENGTHS = (2.0, 5.0)  # mild and keen: the spread of their log odds over a match
_PANEL_SHARE = 0.35  # beside a taste of their own
_SUBSPACE_UNIT = 2.5  # one subspace's part in the combined log odds has a spread of about 1 / 2.5
# An extra is thought less likely to matter, so that it costs a viewer who does not care next to nothing.
_PLAUSIBLE = np.r_[np.ones(len(FEATURES)), np.full(len(EXTRAS), 0.5), 1]
# Looks are many and say little of most tastes, so they have little room, but for a viewer who goes by them.
_LOOK, _KEEN_LOOK, _BY_LOOKS = 0.09, 1.8, 0.25  # the first look's two spreads, and the odds of such a viewer
_STILL_AS_SET = 0.98  # the chance that weights set by hand describe the viewer


@dataclass(frozen=True, eq=False)
class Belief:
    mean: Floats
    covariance: Floats
    aimless: float = 0.0
    """The chance that the marks have nothing to do with any feature."""

    def blended(self, other: "Belief", share: float) -> "Belief":
        """The belief that the other is right with that chance, and this one otherwise."""
        apart = other.mean - self.mean
        within = (1 - share) * self.covariance + share * other.covariance
        return Belief(
            mean=self.mean + share * apart,
            covariance=within + share * (1 - share) * np.outer(apart, apart),
            aimless=(1 - share) * self.aimless + share * other.aimless,
        )


@dataclass(frozen=True, eq=False)
class _Family:
    """Archetypes with one covariance, so that one inverse serves them all."""

    means: Floats
    chances: Floats
    covariance: Floats


class Prior:
    def __init__(self, families: Sequence[_Family], belief: Belief | None = None) -> None:
        self.families = families
        covariances, sizes = (
            np.array([each.covariance for each in families]),
            [len(each.means) for each in families],
        )
        self._precisions, starts = np.linalg.inv(covariances), np.cumsum([0, *sizes])
        self._rows = [slice(*edges) for edges in pairwise(starts)]
        self._family_of = np.repeat(np.arange(len(families)), sizes)
        means = np.vstack([each.means for each in families])
        pulls = np.vecdot(self._precisions[self._family_of], means[:, None])
        spent = np.vecdot(pulls, means) + np.linalg.slogdet(covariances)[1][self._family_of]
        # Archetypes do not differ in the looks, and leaving those out makes each sum over them cheap.
        used = pulls.any(axis=0)
        self._axes, self._mixes = np.eye(TERMS + 1)[used], np.c_[pulls[:, used], np.ones(len(pulls))]
        chances = np.concatenate([each.chances for each in families])
        self._log_weights = np.log(chances / chances.sum()) - spent / 2
        self.belief = belief or self.given(np.zeros((TERMS + 1, TERMS + 1)), np.zeros(TERMS + 1))[0]
        """Before any mark."""

    def given(self, precision: Floats, pull: Floats) -> tuple[Belief, float]:
        """The exact belief under the evidence exp(pull . x - x . precision . x / 2), and its log mean."""
        covariances = np.linalg.inv(self._precisions + precision)
        # An archetype's pull is its mix of these rows, and so its mean is that mix of its family's `moves`.
        pulls, mixes = np.concatenate([self._axes, pull[None]]), self._mixes
        moves = pulls @ covariances
        gains = [mixes[rows] @ each for rows, each in zip(self._rows, moves @ pulls.T, strict=True)]
        gained = np.vecdot(np.concatenate(gains), mixes) + np.linalg.slogdet(covariances)[1][self._family_of]
        log_weights = self._log_weights + gained / 2
        weights = np.exp(np.maximum(log_weights - log_weights.max(), -60))  # denormal numbers are slow
        log_mean = float(log_weights.max() + np.log(weights.sum()))
        weighted = mixes.T * (weights / weights.sum())
        moments = np.array([weighted[:, rows] @ mixes[rows] for rows in self._rows])
        moved = moments @ moves
        mean, shares = moved[:, -1].sum(axis=0), moments[:, -1:, -1:]
        squares = (moves.mT @ moved + shares * covariances).sum(axis=0)
        return Belief(mean, squares - np.outer(mean, mean)), log_mean


def around(belief: Belief, others: Prior) -> Prior:
    """For a viewer who has said what they want. They may yet turn out to be like any other."""
    odds = np.array([_STILL_AS_SET / (1 - _STILL_AS_SET)])
    stated = _Family(belief.mean[None], odds, belief.covariance + _room(0.2, 0.5, 1))
    return Prior([*others.families, stated], belief)


def _room(leaning: float, trust: float, generosity: float, look: float = _LOOK) -> Floats:
    """A covariance, from the spreads of a leaning, the trust in all submodels, generosity and a look."""
    trusts = np.full(TRUSTS.stop, 0.6 * trust)
    looks = look**2 * np.sqrt(LOOK_VARIANCES)  # what varies most in a video is likeliest to matter
    covariance = np.diag(np.r_[trusts**2, leaning**2 * _PLAUSIBLE, looks, generosity**2])
    covariance[TRUSTS, TRUSTS] += trust**2
    return covariance


def _focused(subspaces: int) -> _Family:
    """Those who care for one thing or two."""
    units, signs = np.eye(TERMS), (1, -1)
    features, own = units[LEANINGS.start : LOOKING.start], _PANEL_SHARE * PANEL
    pairs = list(combinations(range(len(features)), 2))
    pairs_plausible = np.array([_PLAUSIBLE[first] * _PLAUSIBLE[second] for first, second in pairs])
    tastes = []
    for sign, chance in zip(signs, (1 - _CONTRARY, _CONTRARY), strict=True):
        tastes.append((sign * PANEL, _AS_PANEL * chance))
        for subspace in units[:subspaces]:
            tastes.append((sign * _SUBSPACE_UNIT * subspace + own, _ONE_SUBSPACE * chance / subspaces))
        for feature, share in zip(features, _PLAUSIBLE / _PLAUSIBLE.sum(), strict=True):
            tastes.append((sign * feature + own, _ONE_FEATURE * share / 2))
    for (first, second), share in zip(pairs, pairs_plausible / pairs_plausible.sum(), strict=True):
        for one, other in product(signs, signs):
            # Features go together, so their sum has a wider spread than their difference.
            both = (one * features[first] + other * features[second]) * (0.65 if one == other else 0.8)
            tastes.append((both + own, _TWO_FEATURES * share / 4))
    # Each enjoys about a quarter of the rallies. The middling term averages about -1, the others 0.
    means = np.array(
        [keen * np.r_[taste, taste[MIDDLING] - 0.7] for keen in _STRENGTHS for taste, _ in tastes]
    )
    if subspaces == SCENE_TRUST:  # should a scene come after all, it is trusted as the others are
        means[:, SCENE_TRUST] = means[:, :SCENE_TRUST].mean(axis=1)
    chances = np.tile([chance for _, chance in tastes], len(_STRENGTHS)) / len(_STRENGTHS)
    return _Family(means, chances, _room(0.4, 0.5, 2.5))


@cache
def newcomer(with_scene: bool, with_looks: bool) -> Prior:
    open_minded = np.r_[1.2 * PANEL, -2][None]
    families = [
        _focused(SCENE_TRUST + with_scene),
        _Family(open_minded, np.array([_EVERYTHING]), _room(2, 0.5, 2.5)),
    ]
    if with_looks:
        choosy = np.r_[0.5 * PANEL, -4][None]  # after one kind of sight, whatever the panel makes of it
        families.append(_Family(choosy, np.array([_BY_LOOKS]), _room(0.3, 0.5, 2.5, _KEEN_LOOK)))
    return Prior(families)
