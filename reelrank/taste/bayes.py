"""A Bayesian model of one viewer. The combined model is its prior, and marks move it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from reelrank.models.catalogue import Catalogue
from reelrank.models.ranker import Assessment, Ranker
from reelrank.models.scale import from_log_odds
from reelrank.records import Floats
from reelrank.taste.drift import current_belief
from reelrank.taste.posterior import SLIPS, Evidence
from reelrank.taste.prior import NEWCOMER, Belief, Prior, around
from reelrank.taste.terms import OF_SUBSPACE, PANEL, TERMS, Usual, terms_of, usual_under

_UNSAID = 0.12  # the chance that a rally satisfies, is played, and is left unmarked all the same
_LEAST_PULL = 0.9  # of the three submodels together, where the panel's is 3
_MARKED = 0.7  # in log odds: a marked rally scores above 0.7 or below 0.4

# The list is held to where it started, by so many times the panel's log odds.
_HOLD, _HOLD_MARKS = 4.0, 8  # at first, and by half as much after this many verdicts
_HOLD_AIMLESS = 2.0  # for as long as the marks look aimless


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

    prior: Prior = NEWCOMER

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
        start, pulls = self.parameters.copy(), self._usual.follows @ self.parameters
        wanted = weights * max(np.maximum(pulls, 0).sum(), 2 * _LEAST_PULL)
        for index, own in enumerate(OF_SUBSPACE):
            if wanted[index] < pulls[index]:
                start[own] *= wanted[index] / pulls[index]
            elif wanted[index] > 0:
                start[index] += wanted[index] - pulls[index]
        keenness = max(map(self._usual.spread, (self.belief.mean[:TERMS], NEWCOMER.belief.mean[:TERMS])))
        mean = np.r_[start * keenness / self._usual.spread(start), self.belief.mean[TERMS]]
        verdicts = {place: verdict._replace(fresh=False) for place, verdict in self.verdicts.items()}
        return replace(self, verdicts=verdicts, prior=around(Belief(mean, self.belief.covariance)))

    @cached_property
    def belief(self) -> Belief:
        if not self._fresh:
            return self.prior.belief
        marks, terms, _ = zip(*self._fresh, strict=True)
        mistaken = np.array([_UNSAID if mark is None else SLIPS for mark in marks])
        evidence = Evidence.of(np.concatenate(terms).reshape(-1, TERMS), np.array(marks, bool), mistaken)
        return current_belief(self.prior, evidence)

    @cached_property
    def parameters(self) -> Floats:
        """What each term counts in the score's log odds.

        A few marks say more of the direction than of how far to go, so the list is held back at first.
        The result has the combined model's spread, so that `conf` means the same for every viewer.
        """
        hold = _HOLD / (1 + (len(self._fresh) / _HOLD_MARKS) ** 2) + _HOLD_AIMLESS * self.belief.aimless
        start = self._as_wide_as_the_panel(self.prior.belief.mean[:TERMS])
        return self._as_wide_as_the_panel(self.belief.mean[:TERMS] + hold * start)

    @property
    def offset(self) -> float:
        """Keeps a usual match's average where the combined model has it."""
        return float((PANEL - self.parameters) @ self._usual.mean)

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
        pulls = self._usual.follows @ self.parameters
        # Shares of next to nothing would jump about, so all three are raised until they amount to something.
        lift = np.min((_LEAST_PULL - np.cumsum(np.sort(pulls)[::-1])) / np.arange(1, len(pulls) + 1))
        pulls = np.maximum(pulls + max(lift, 0), 0)
        return pulls / pulls.sum()

    @cached_property
    def by_marks_alone(self) -> "BayesLearner":
        """As if the weights had never been set by hand."""
        verdicts = {place: verdict._replace(fresh=True) for place, verdict in self.verdicts.items()}
        return BayesLearner(self.ranker, verdicts)

    @cached_property
    def _fresh(self) -> list[_Verdict]:
        return [verdict for verdict in self.verdicts.values() if verdict.fresh]

    @property
    def _usual(self) -> Usual:
        return usual_under(self.ranker)

    def _as_wide_as_the_panel(self, parameters: Floats) -> Floats:
        return parameters * self._usual.spread(PANEL) / self._usual.spread(parameters)
