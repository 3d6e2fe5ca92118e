"""A Bayesian model of one viewer. The combined model is its prior, and marks move it."""

from collections.abc import Collection, Mapping, Sequence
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
from reelrank.taste.posterior import Evidence, with_generosity
from reelrank.taste.prior import Belief, Prior, around, newcomer
from reelrank.taste.terms import (
    LOOKING,
    OF_SUBSPACE,
    PANEL,
    SCENE_TRUST,
    TERMS,
    Usual,
    terms_of,
    usual_under,
    weighed_terms,
)

_LEAST_PULL = 0.9  # of the three submodels together, where the panel's is 3
_MARKED = 0.7  # in log odds: a marked rally scores above 0.7 or below 0.4
_PASSED_OVER = 0.25  # in log odds: what a rally loses for being played and left unmarked
_HOLD = 2.5  # while the marks look aimless, the list is held by so many times the log odds that it began with
_HOLD_WITH_LOOKS = 3.2  # with so many more terms, some always fit a round of such marks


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

    with_scene: bool = False
    with_looks: bool = False
    """Whether it has met any. Until then, no viewer is expected to go by them."""

    stated: Belief | None = None
    """What the viewer last set by hand."""

    @cached_property
    def prior(self) -> Prior:
        return self.newcomer if self.stated is None else around(self.stated, self.newcomer)

    @property
    def newcomer(self) -> Prior:
        return newcomer(self.with_scene, self.with_looks)

    def having_met(self, video: Assessment) -> Self:
        with_scene, with_looks = video.scene is not None, video.looks is not None
        return replace(
            self, with_scene=self.with_scene or with_scene, with_looks=self.with_looks or with_looks
        )

    def told(self, video: Assessment, marks: Mapping[int, bool | None], played: Collection[int] = ()) -> Self:
        """Keep one verdict per rally: a later mark replaces an earlier one, and None takes it back."""
        verdicts, rows = {**self.verdicts}, [*marks, *played]
        terms = dict(zip(rows, terms_of(video, rows), strict=True))
        for row, mark in marks.items():
            place = video.key, int(row)
            if place in verdicts and verdicts[place].mark != mark:
                del verdicts[place]
            if mark is not None:
                verdicts.setdefault(place, _Verdict(bool(mark), terms[row]))
        for row in sorted(played):
            verdicts.setdefault((video.key, int(row)), _Verdict(None, terms[row]))
        return replace(self.having_met(video), verdicts=verdicts)

    def reweighted(self, weights: Floats) -> Self:
        """Go on from these weights. Earlier marks live on in the likes and dislikes that they taught."""
        start, pulls = self.parameters.copy(), self._pulls
        wanted = weights * max(np.maximum(pulls, 0).sum(), 2 * _LEAST_PULL)
        for index, own in enumerate(OF_SUBSPACE[: len(weights)]):
            if wanted[index] < pulls[index]:
                start[own] *= wanted[index] / pulls[index]
            elif wanted[index] > 0:
                start[index] += wanted[index] - pulls[index]
        keenness = max(map(self.usual.spread, (self.belief.mean[:TERMS], self.newcomer.belief.mean[:TERMS])))
        mean = np.r_[start * keenness / self.usual.spread(start), self.belief.mean[TERMS]]
        verdicts = {place: verdict._replace(fresh=False) for place, verdict in self.verdicts.items()}
        return replace(self, verdicts=verdicts, stated=Belief(mean, self.belief.covariance))

    @cached_property
    def belief(self) -> Belief:
        fresh = {place: verdict for place, verdict in self.verdicts.items() if verdict.fresh}
        return current_belief(self.prior, _evidence_of(fresh)) if fresh else self.prior.belief

    @cached_property
    def parameters(self) -> Floats:
        """What each term counts in the score's log odds.

        The result has the combined model's spread, so that `conf` means the same for every viewer.
        """
        start = self._as_wide_as_the_panel(self.prior.belief.mean[:TERMS])
        learned, aimless = self.belief.mean[:TERMS].copy(), self.belief.aimless
        learned[LOOKING] *= (1 - aimless) ** 2  # they are the first to fit by chance
        hold = _HOLD_WITH_LOOKS if self.with_looks else _HOLD
        return self._as_wide_as_the_panel(learned + hold * aimless * start)

    @property
    def offset(self) -> float:
        """Keeps a usual match's average where the combined model has it."""
        return float((PANEL - self.parameters) @ self.usual.mean)

    def guess(self, rallies: Assessment, rows: Sequence[int] | slice = np.s_[:]) -> Floats:
        """The log odds of each rally's score, going by its features alone."""
        return weighed_terms(rallies, self.parameters, rows) + self.offset

    def score(self, rallies: Assessment) -> Floats:
        liking = self.guess(rallies)
        # On a rally that the viewer has marked, their word outranks the model's guess.
        rows, signs = self.judged(rallies)
        pinned = signs * (_MARKED + np.logaddexp(signs * liking[rows], 0))
        liking[rows] = np.where(signs, pinned, liking[rows] - _PASSED_OVER)
        return from_log_odds(liking)

    def judged(self, rallies: Assessment) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
        """The rows that have a verdict, and for each 1 if it satisfied, -1 if not, or 0 if only played."""
        starts = rallies.starts_by_key if isinstance(rallies, Catalogue) else {rallies.key: [0]}
        rows, signs = [], []
        for (key, row), verdict in self.verdicts.items():
            if key in starts:
                for start in starts[key]:
                    rows.append(start + row)
                    signs.append(0 if verdict.mark is None else 1 if verdict.mark else -1)
        return np.array(rows, int), np.array(signs, int)

    @property
    def weights(self) -> Floats:
        """Each submodel's share in what draws this viewer to a rally. One that repels them has none."""
        pulls = self._pulls
        # Shares of next to nothing would jump about, so all are raised until they amount to something.
        lift = np.min((_LEAST_PULL - np.cumsum(np.sort(pulls)[::-1])) / np.arange(1, len(pulls) + 1))
        pulls = np.maximum(pulls + max(lift, 0), 0)
        return pulls / pulls.sum()

    @cached_property
    def by_marks_alone(self) -> "BayesLearner":
        """As if the weights had never been set by hand."""
        verdicts = {place: verdict._replace(fresh=True) for place, verdict in self.verdicts.items()}
        return replace(self, verdicts=verdicts, stated=None)

    @property
    def usual(self) -> Usual:
        return usual_under(self.ranker, self.with_scene)

    @property
    def _pulls(self) -> Floats:
        return self.usual.follows[: SCENE_TRUST + self.with_scene] @ self.parameters

    def _as_wide_as_the_panel(self, parameters: Floats) -> Floats:
        return parameters * self.usual.spread(PANEL) / self.usual.spread(parameters)


def _evidence_of(verdicts: Mapping[tuple[int, int], _Verdict]) -> Evidence:
    marks, terms, _ = zip(*verdicts.values(), strict=True)
    signs = np.where(np.array(marks, bool), 1.0, -1.0)
    sign_at = dict(zip(verdicts, signs.tolist(), strict=True))
    return Evidence(
        design=with_generosity(np.concatenate(terms).reshape(-1, TERMS)) * signs[:, None],
        unsaid=np.array([mark is None for mark in marks]),
        repeats=signs * [sign_at.get((key, row - 1), 0) for key, row in verdicts],
    )
