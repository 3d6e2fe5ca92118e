"""Algorithm 1 of the personalised ranking paper: relevance feedback on the subspace weights."""

from collections.abc import Collection, Mapping

from reelrank.models.ranker import EQUAL_WEIGHTS, Assessment
from reelrank.records import Floats


class SubspaceLearner:
    def __init__(self) -> None:
        self.weights = EQUAL_WEIGHTS

    def learn(
        self, video: Assessment, marks: Mapping[int, bool | None], played: Collection[int], conf: float
    ) -> None:
        """Steps 3 to 5: each weight becomes its submodel's share of the satisfying rallies that it passed."""
        satisfying = [row for row, mark in marks.items() if mark]
        counts = (video.subspaces[satisfying] >= conf).sum(axis=0)  # P, Q and R
        if counts.any():
            self.weights = counts / counts.sum()

    def score(self, video: Assessment) -> Floats:
        return video.combined(self.weights)
