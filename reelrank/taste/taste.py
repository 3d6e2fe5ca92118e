"""Rounds of feedback, the list that each shows, and the rule for when to stop."""

import copy
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np

from reelrank.errors import BadInput
from reelrank.models.ranker import Rallies, Ranker
from reelrank.models.scale import HIGHEST
from reelrank.records import SUBSPACES, Floats
from reelrank.taste.bayes import BayesLearner
from reelrank.taste.subspace import SubspaceLearner

METHODS: dict[str, type[BayesLearner | SubspaceLearner]] = {
    "bayes": BayesLearner,
    "subspace": SubspaceLearner,
}
METHOD, M, CONF, THRES = "bayes", 20, 0.7, 0.05


@dataclass(frozen=True)
class Round:
    ra: float | None
    """Ranking accuracy: the share of the list shown that satisfied. None if no rally passed `conf`."""

    converged: bool
    """RA moved by no more than `thres` since the last round on the same video."""


def shortlist(scores: Floats, m: int, conf: float) -> tuple[list[int], list[int]]:
    """The rows of the top `m`, best first: those that pass `conf`, and the next best."""
    top: list[int] = np.argsort(-scores, kind="stable")[:m].tolist()
    passing = int((scores[top] >= conf).sum())
    return top[:passing], top[passing:]


class Taste:
    """One viewer's ranking. It starts as the ranker's, and each round of marks moves it."""

    def __init__(
        self, ranker: Ranker, method: str = METHOD, *, conf: float = CONF, m: int = M, thres: float = THRES
    ) -> None:
        if not isinstance(ranker, Ranker):
            raise BadInput(f"A taste builds on a Ranker; got {ranker!r}.")
        if method not in METHODS:
            raise BadInput(f"The method must be {' or '.join(map(repr, METHODS))}; got {method!r}.")
        if not (0 <= conf <= HIGHEST and m >= 1 and m % 1 == 0 and thres >= 0):
            raise BadInput(
                f"Need conf from 0 to 1, a whole m from 1, thres from 0; got {conf}, {m}, {thres}."
            )
        self.ranker, self.method, self.conf, self.m, self.thres = ranker, method, conf, int(m), thres
        self.rounds: list[Round] = []
        self._last_ra: dict[int, float | None] = {}
        self._learner = METHODS[method]()

    @property
    def weights(self) -> dict[str, float]:
        """The visual, audio and temporal weights, which sum to 1."""
        return dict(zip(SUBSPACES, self._learner.weights.tolist(), strict=True))

    def copy(self) -> Self:
        """A taste that goes its own way from here."""
        twin = copy.copy(self)
        twin.rounds, twin._learner = self.rounds.copy(), copy.copy(self._learner)
        twin._last_ra = self._last_ra.copy()
        return twin

    def score(self, video: Rallies) -> Floats:
        """This viewer's score of each rally, from 0.1 to 1.0."""
        return self._learner.score(self.ranker.assess(video))

    def update(
        self,
        video: Rallies,
        marks: Mapping[int, bool | None],
        *,
        played: Iterable[int] = (),
        shown: Collection[int] | None = None,
    ) -> Round:
        """End a round on one video.

        `marks` maps a row to whether it satisfied, or to None to take an earlier mark back. `played`
        names the rows that the viewer watched. `shown` is the list that RA is measured on; by default
        the current top `m` that pass `conf`.
        """
        if not isinstance(marks, Mapping):
            raise BadInput(f"Marks must map rows to True or False; got a {type(marks).__name__}.")
        assessment, played = self.ranker.assess(video), list(played)
        count = len(assessment.standard)
        for row in (*marks, *played):
            if not (isinstance(row, Integral) and 0 <= row < count):
                raise BadInput(f"The video has {count} rallies, counted from 0; got row {row!r}.")
        for mark in marks.values():
            if mark not in (True, False, None):
                raise BadInput(f"A mark must be True, False or None; got {mark!r}.")
        if shown is None:
            shown, _ = shortlist(self.score(assessment), self.m, self.conf)

        ra = sum(bool(marks.get(row)) for row in shown) / len(shown) if len(shown) else None
        before, self._last_ra[assessment.key] = self._last_ra.get(assessment.key), ra
        # RA is a ratio of small integers: 19/20 - 18/20 must count as 0.05.
        converged = ra is not None and before is not None and abs(ra - before) <= self.thres + 1e-9
        self._learner.learn(assessment, marks, played, self.conf)
        self.rounds.append(Round(ra, converged))
        return self.rounds[-1]
