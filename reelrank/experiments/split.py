"""One fixed split into training and test videos, as in the paper."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reelrank.models.held_out import Rated, Tested, tested_on
from reelrank.models.ranker import Ranker


def trained_and_tested(training: Sequence[Rated], tests: Sequence[Rated]) -> tuple[Ranker, list[Tested]]:
    """The combined model is the one that `Ranker.fit` gives, since participants go on to use it."""
    ranker = Ranker.fit((each.video, each.truth) for each in training)
    pairs = zip(tested_by(ranker, tests), tested_on(training, tests), strict=True)
    return ranker, [replace(own, single=baseline.single) for own, baseline in pairs]


def tested_by(ranker: Ranker, tests: Sequence[Rated]) -> list[Tested]:
    """There is no single SVR, so its scores are NaN."""
    tested = []
    for each in tests:
        own, prior = ranker.assess(each.video), Ranker().score(each.video)
        single = np.full(len(prior), np.nan)
        tested.append(Tested(each.truth, each.raters, prior, single, own.standard, own.subspaces))
    return tested
