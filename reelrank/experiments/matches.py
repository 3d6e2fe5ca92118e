"""The labelled rallies that are ranked against each other, and each rater's part of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reelrank.experiments.figures import Figures, of_list
from reelrank.experiments.protocol import Protocol
from reelrank.models.catalogue import Catalogue
from reelrank.models.folds import Indices
from reelrank.models.held_out import Tested
from reelrank.models.metrics import comparable, pairwise_accuracy
from reelrank.models.ranker import Assessment
from reelrank.records import Floats

LEAST_RALLIES = 4
"""The scores that a rater's own list needs."""


@dataclass(frozen=True, eq=False)
class Match:
    """The labelled rallies of one video, or those of all the videos with too few to rank alone."""

    tested: Tested
    origins: Indices
    """(n, 2): each rally's video, and its row there."""

    @classmethod
    def of(cls, videos: Sequence[Tested], group: Sequence[int]) -> Self:
        own = [videos[at] for at in group]
        whole = Catalogue.of(each.assessment for each in own) if own[1:] else own[0].assessment
        truth, raters = np.hstack([each.truth for each in own]), np.hstack([each.raters for each in own])
        prior, single = np.hstack([each.prior for each in own]), np.hstack([each.single for each in own])
        origins = np.array([(at, row) for at in group for row in range(len(videos[at].truth))])
        rows = np.isfinite(truth)
        arrays = prior[rows], single[rows], whole.standard[rows], whole.subspaces[rows]
        return cls(Tested(truth[rows], raters[:, rows], *arrays), origins[rows])

    @cached_property
    def views(self) -> dict[int, "View"]:
        """By rater, for those who scored any of it."""
        scored = np.isfinite(self.tested.raters)
        raters = np.flatnonzero(scored.any(axis=1)).tolist()
        return {rater: View(self.tested, rater, np.flatnonzero(scored[rater])) for rater in raters}


@dataclass(frozen=True, eq=False)
class View:
    """Rallies of a match that one rater scored. Only these can be on that rater's list."""

    tested: Tested
    rater: int
    rows: Indices

    @property
    def own(self) -> Floats:
        return self.tested.raters[self.rater, self.rows]

    @property
    def truth(self) -> Floats:
        return self.tested.truth[self.rows]

    @cached_property
    def assessment(self) -> Assessment:
        return Assessment(self.tested.standard[self.rows], self.tested.subspaces[self.rows], name=self)

    def satisfying(self, conf: float) -> NDArray[np.bool_]:
        return self.own >= conf - 1e-9

    def measure(self, scores: Floats, truth: Floats, protocol: Protocol) -> Figures:
        """The figures that depend on who the rater is."""
        figures = of_list(protocol.listed(scores).passing, self.satisfying(protocol.conf), scores, truth)
        return figures | {"own": pairwise_accuracy(scores, self.own)}


def telling(views: Iterable[View]) -> list[View]:
    """A rater of a rally or two would weigh as much as one of the whole match, so counts only among such."""
    views = [view for view in views if len(view.rows)]
    return [view for view in views if len(view.rows) >= LEAST_RALLIES] or views


def matches_of(videos: Sequence[Tested]) -> list[Match]:
    return [Match.of(videos, group) for group in comparable([each.truth for each in videos])]
