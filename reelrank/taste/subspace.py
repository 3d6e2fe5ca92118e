"""Algorithm 1 of the personalised ranking paper: relevance feedback on the subspace weights."""

from reelrank.records import Floats


def next_weights(weights: Floats, satisfying: Floats, conf: float) -> Floats:
    """Steps 3 to 5: each weight becomes its submodel's share of the satisfying rallies that it passed.

    `satisfying` holds the submodels' scores of those rallies.
    """
    counts = (satisfying >= conf).sum(axis=0)  # P, Q and R
    return counts / counts.sum() if counts.any() else weights
