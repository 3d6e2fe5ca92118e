"""A Bayesian model of one viewer. The combined model is its prior, and marks move it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from reelrank.models.catalogue import Catalogue
from reelrank.models.ranker import EQUAL_WEIGHTS, Assessment, Ranker
from reelrank.models.scale import from_log_odds
from reelrank.records import Floats
from reelrank.taste.posterior import PRIOR, Belief, fit
from reelrank.taste.terms import MIDDLING, OF_SUBSPACE, TERMS, TRUSTS, terms_of, usual_under

_UNMARKED_WEIGHT = 0.5  # played and left unmarked: a weak "not for me"
_MOST_STRETCH = 3.0
_MARKED = 0.7  # in log odds: a marked rally scores above 0.7 or below 0.4
PANEL = np.r_[np.ones(TRUSTS.stop), np.zeros(TERMS - TRUSTS.stop)]
"""The parameters that give the combined model's own log odds."""

_TRUST = PRIOR.mean[TRUSTS].mean()


class _Verdict(NamedTuple):
    mark: bool | None
    """None for a rally that was played and left unmarked."""

    terms: Floats
    fresh: bool = True
    """Given since the weights were last set by hand."""


@dataclass(frozen=True, eq=False)
class BayesLearner:
    """Never changed: learning gives a new one. It is fitted when first asked for its belief."""

    ranker: Ranker
    verdicts: Mapping[tuple[int, int], _Verdict] = field(default_factory=dict)
    """By video and row, oldest first."""

    start: Floats | None = None
    """The parameters as they stood when the weights were last set by hand."""

    def told(self, video: Assessment, marks: Mapping[int, bool | None], played: Collection[int] = ()) -> Self:
        """Keep one verdict per rally: a later mark replaces an earlier one, and None takes it back."""
        verdicts, terms = {**self.verdicts}, terms_of(video)
        for row, mark in marks.items():
            place = video.key, int(row)
            if place in verdicts and verdicts[place].mark != mark:
                del verdicts[place]
            if mark is not None:
                verdicts.setdefault(place, _Verdict(bool(mark), terms[row]))
        for row in sorted(played):
            verdicts.setdefault((video.key, int(row)), _Verdict(None, terms[row]))
        return replace(self, verdicts=verdicts)

    def reweighted(self, weights: Floats) -> Self:
        """Go on from these weights. Earlier marks live on in the likes and dislikes that they taught."""
        start, pulls = self.belief.mean.copy(), self._pulls
        wanted = weights * max(np.maximum(pulls, 0).sum(), _TRUST)
        for index, own in enumerate(OF_SUBSPACE):
            if wanted[index] < pulls[index]:
                start[own] *= wanted[index] / pulls[index]
            elif wanted[index] > 0:
                start[index] += wanted[index] - pulls[index]
        verdicts = {place: verdict._replace(fresh=False) for place, verdict in self.verdicts.items()}
        return replace(self, verdicts=verdicts, start=start)

    @cached_property
    def belief(self) -> Belief:
        fresh = [verdict for verdict in self.verdicts.values() if verdict.fresh]
        if not fresh:
            return PRIOR if self.start is None else replace(PRIOR, mean=self.start)
        terms = np.concatenate([verdict.terms for verdict in fresh]).reshape(-1, TERMS)
        satisfied = np.array([verdict.mark is True for verdict in fresh], float)
        weight = np.array([_UNMARKED_WEIGHT if verdict.mark is None else 1.0 for verdict in fresh])
        return fit(terms, satisfied, weight, self.start)

    @cached_property
    def parameters(self) -> Floats:
        """What each term counts in the score's log odds.

        They are scaled to the combined model's spread, so that `conf` means the same for every viewer.
        """
        mean, covariance = self.belief.mean[:TERMS], usual_under(self.ranker).covariance
        stretch = np.sqrt((PANEL @ covariance @ PANEL + 1e-12) / (mean @ covariance @ mean + 1e-12))
        return mean * min(stretch, _MOST_STRETCH / _TRUST)

    @property
    def offset(self) -> float:
        """Keeps the average rally in the middle of the scale. The other terms average about 0."""
        return float(-self.parameters[MIDDLING] * usual_under(self.ranker).mean[MIDDLING])

    def guess(self, rallies: Assessment) -> Floats:
        """The log odds of each rally's score, going by its features alone."""
        return terms_of(rallies) @ self.parameters + self.offset

    def score(self, rallies: Assessment) -> Floats:
        liking = self.guess(rallies)
        # On a rally that the viewer has marked, their word outranks the model's guess.
        rows, signs = self.marked(rallies)
        liking[rows] = signs * (_MARKED + np.logaddexp(signs * liking[rows], 0))
        return from_log_odds(liking)

    def marked(self, rallies: Assessment) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
        """The rows that bear a mark, and for each 1 if it satisfied or -1 if not."""
        starts = rallies.starts_by_key if isinstance(rallies, Catalogue) else {rallies.key: [0]}
        rows, signs = [], []
        for (key, row), verdict in self.verdicts.items():
            if key in starts and verdict.mark is not None:
                for start in starts[key]:
                    rows.append(start + row)
                    signs.append(1 if verdict.mark else -1)
        return np.array(rows, int), np.array(signs, int)

    @property
    def weights(self) -> Floats:
        """Each submodel's share in what draws this viewer to a rally. One that repels them has none."""
        pulls = np.maximum(self._pulls, 0)
        return pulls / pulls.sum() if pulls.sum() > 1e-9 else EQUAL_WEIGHTS

    @property
    def _pulls(self) -> Floats:
        return usual_under(self.ranker).follows @ self.belief.mean[:TERMS]
