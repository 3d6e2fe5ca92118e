"""How much the order at the labelling desk matters, when a simulated rater scores only part of a match."""

import numpy as np

from benchmarks.report import Row, finish, options
from benchmarks.viewers import RALLIES, match
from reelrank import Ranker
from reelrank.models.metrics import pairwise_accuracy
from reelrank.models.uncertainty import least_sure_first
from reelrank.records import FEATURES, Floats

RATERS, LABELS = 20, (20, 50)
_ORDERS = ("random", "least sure first", "where the submodels disagree most")
_NOISE = 0.7  # in standard deviations of the rater's true opinion


def _accuracies(seed: int, rater: int) -> Floats:
    """(orders, label counts), on two other matches."""
    rng = np.random.default_rng([seed, rater])
    weights, (first, second) = rng.exponential(size=len(FEATURES)), rng.permutation(len(FEATURES))[:2]

    def opinion(latent: Floats) -> Floats:
        """More of each feature is better, and two of them go well together."""
        linear = latent @ weights
        together = np.tanh(latent[:, first]) * np.tanh(latent[:, second])
        return (linear - linear.mean()) / linear.std() + 0.4 * together

    scored, *tests = (match(number) for number in rng.integers(10**6, size=3).tolist())
    heard = opinion(scored.latent) + _NOISE * rng.normal(size=RALLIES)
    scores, prior = np.clip(0.55 + 0.17 * heard, 0.1, 1).round(1), Ranker().assess(scored.measures)
    orders = (
        rng.permutation(RALLIES),
        np.array(least_sure_first(prior.standard, prior.standard[:0])),
        np.argsort(-prior.subspaces.std(axis=1)),
    )

    def accuracy(given: Floats) -> float:
        ranker = Ranker.fit([(scored.measures, given)])
        return np.mean([pairwise_accuracy(ranker.score(t.measures), opinion(t.latent)) for t in tests]).item()

    places = [np.argsort(order) for order in orders]
    return np.array([[accuracy(np.where(own < count, scores, np.nan)) for count in LABELS] for own in places])


def main() -> None:
    seed = options(__doc__).parse_args().seed
    found = np.array([_accuracies(seed, rater) for rater in range(RATERS)])
    gains = found - found[:, :1]
    rows = []
    for (order, count), mean in np.ndenumerate(found.mean(axis=0)):
        gain = gains[:, order, count]
        error = gain.std(ddof=1) / np.sqrt(RATERS)
        against = f"; {gain.mean():+.3f} ± {error:.3f} against random" if order else ""
        rows.append(Row(f"{_ORDERS[order]}, {LABELS[count]} labels", f"{mean:.3f} of pairs{against}"))
    finish(rows)


if __name__ == "__main__":
    main()
