"""The settings of an experiment, and one viewer's way through a video under them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reelrank.models.ranker import Assessment, Ranker
from reelrank.records import Floats
from reelrank.taste.rounds import shortlist
from reelrank.taste.taste import CONF, THRES, M, Taste

ROUNDS = 4


class Draw(IntEnum):
    """All that is left to chance. Each has a stream of its own, so that one never moves another."""

    SPLIT = 0
    MATCHES = 1
    TRIALS = 2
    ORDER = 3


class Listed(NamedTuple):
    passing: list[int]
    next_best: list[int]

    @property
    def asked(self) -> list[int]:
        """The rows that a viewer must judge. With none above `conf`, there would be nothing to learn from."""
        return self.passing or self.next_best


@dataclass(frozen=True)
class Protocol:
    """By default the paper's."""

    m: int = M
    conf: float = CONF
    thres: float = THRES
    seed: int = 0

    def chance(self, draw: Draw, *keys: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, draw, *keys])

    def listed(self, scores: Floats) -> Listed:
        return Listed(*shortlist(scores, self.m, self.conf))

    def begin(self, ranker: Ranker, method: str, video: Assessment) -> "Standing":
        return Standing(self, video, Taste(ranker, method, conf=self.conf, m=self.m, thres=self.thres))


@dataclass(frozen=True, eq=False)
class Standing:
    """A viewer on one video, between two rounds."""

    protocol: Protocol
    video: Assessment
    taste: Taste
    converged: bool = False
    """The last round moved RA by `thres` or less, so its list is final (step 6 of Algorithm 1)."""

    @cached_property
    def scores(self) -> Floats:
        return self.taste.score(self.video)

    @cached_property
    def listed(self) -> Listed:
        return self.protocol.listed(self.scores)

    def after(self, marks: Mapping[int, bool]) -> "Standing":
        """One round on the current list."""
        if self.converged:
            return self
        taste = self.taste.copy()
        ended = taste.update(self.video, marks, shown=self.listed.passing)
        if ended.converged and ended.ra:  # an RA that stays at nothing is no reason to stop
            return Standing(self.protocol, self.video, self.taste, converged=True)
        return Standing(self.protocol, self.video, taste)
