"""What is measured of a ranking. A figure that has no answer is NaN, and None once it is averaged."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank.models.metrics import dif, mean_of, pairwise_accuracy, rank_correlation
from reelrank.records import Floats

Figures: TypeAlias = dict[str, float]
Means: TypeAlias = dict[str, float | None]


def of_list(rows: Sequence[int], satisfying: NDArray[np.bool_], scores: Floats, truth: Floats) -> Figures:
    """`rows` are those that pass `conf`. RA divides by their number."""
    shown = list(rows)
    return {
        "ra": float(satisfying[shown].mean()) if shown else math.nan,
        "listed": len(shown),
        "empty": float(not shown),
        "dif": dif(scores[shown], truth[shown]),
    }


def of_order(scores: Floats, truth: Floats) -> Figures:
    return {"pairwise": pairwise_accuracy(scores, truth), "correlation": rank_correlation(scores, truth)}


def averaged(measured: Iterable[Mapping[str, float | None]]) -> Means:
    """Each figure's mean, where it has an answer. The digits that differ between machines are dropped."""
    columns = defaultdict(list)
    for figures in measured:
        for name, figure in figures.items():
            columns[name].append(math.nan if figure is None else figure)
    means = {name: mean_of(column) for name, column in columns.items()}
    return {name: None if math.isnan(mean) else round(mean, 6) for name, mean in means.items()}
