"""What is measured on simulated viewers, by the feedback benchmark and, on fewer of them, by the tests."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from benchmarks.viewers import CALIBRATION, RALLIES, Viewer, top
from reelrank import Ranker, Taste
from reelrank.records import Floats

TEST_S = 60.0
_LOGISTIC_SLOPE = 1.7  # log odds per standard deviation of normal noise


def crowd(kind: str, count: int, seed: int, **traits: Any) -> list[Viewer]:
    return [Viewer(kind, number, seed, **traits) for number in range(count)]


def three_kinds(count: int, seed: int, **traits: Any) -> list[Viewer]:
    """So many of each kind that the simulation is calibrated on."""
    return [viewer for kind in CALIBRATION for viewer in crowd(kind, count, seed, **traits)]


def learning(viewers: Sequence[Viewer], method: str, rounds: int, ranker: Ranker | None = None) -> Floats:
    """Mean precision on the unseen match with no feedback, and after each round."""
    return np.mean([[*viewer.precisions(viewer.taste(method, ranker), rounds)] for viewer in viewers], axis=0)


def relearning(viewers: Sequence[Viewer], method: str, rounds: int, before: int) -> Floats:
    """The same for the new taste of viewers who change their mind after `before` rounds."""
    runs = []
    for viewer in viewers:
        taste = viewer.taste(method)
        for turn in range(1, before + 1):
            viewer.give_round(taste, turn)
        runs.append([*viewer.changed().precisions(taste, rounds, after=before)])
    return np.mean(runs, axis=0)


def ceiling(viewers: Sequence[Viewer]) -> float:
    """The precision of an oracle that knows each viewer's taste, and not their noise."""
    return float(np.mean([viewer.precision_of(viewer.liking(0)) for viewer in viewers]))


def _within_the_minute(order: Sequence[int], viewer: Viewer) -> list[int]:
    rows, left_s = [], TEST_S
    for row, length_s in zip(order, viewer.match(1).plays_s[order].tolist(), strict=True):
        if length_s <= left_s:
            rows.append(row)
            left_s -= length_s
    return rows


def _most_telling(taste: Taste, viewer: Viewer) -> list[int]:
    return taste.most_telling(viewer.video(taste.ranker, 1), viewer.match(1).plays_s, TEST_S)


def _best(taste: Taste, viewer: Viewer) -> list[int]:
    return top(taste.score(viewer.video(taste.ranker, 1)), RALLIES)


def _shuffled(viewer: Viewer) -> list[int]:
    return np.random.default_rng([viewer.seed, viewer.number]).permutation(RALLIES).tolist()


# The most telling rallies tend to be short, so the others are also tried with as many, however long.
CHOICES: dict[str, Callable[[Taste, Viewer], list[int]]] = {
    "the most telling": _most_telling,
    "the top of the list": lambda taste, viewer: _within_the_minute(_best(taste, viewer), viewer),
    "a random choice": lambda _, viewer: _within_the_minute(_shuffled(viewer), viewer),
    "as many from the top": lambda taste, viewer: _best(taste, viewer)[: len(_most_telling(taste, viewer))],
    "as many at random": lambda taste, viewer: _shuffled(viewer)[: len(_most_telling(taste, viewer))],
}


def after_a_taste_test(viewers: Sequence[Viewer], choice: str) -> Floats:
    """Each viewer's precision on the unseen match, once they have marked a minute of another."""
    precisions = []
    for viewer in viewers:
        taste = viewer.taste()
        taste.mark(viewer.video(taste.ranker, 1), viewer.marks(1, CHOICES[choice](taste, viewer)))
        precisions.append(viewer.precision(taste))
    return np.array(precisions)


def honesty(viewers: Sequence[Viewer], rounds: int) -> tuple[float, float]:
    """The share of 90% intervals that hold the truth, and of stated likes and dislikes with the true sign."""
    held, right = [], []
    for viewer in viewers:
        taste = viewer.taste()
        for turn in range(1, rounds + 1):
            viewer.give_round(taste, turn)
        standard = viewer.video(taste.ranker, 0).standard
        slopes = np.linalg.lstsq(np.c_[standard, np.ones(RALLIES)], viewer.liking(0))[0][:-1]
        # The last liking, for middling lengths, is no slope.
        for liking, truth in zip(taste.likings[:-1], slopes * _LOGISTIC_SLOPE / viewer.noise, strict=True):
            held.append(liking.low <= truth <= liking.high)
            if liking.verdict != "unsure":
                right.append(liking.mean * truth > 0)
    return float(np.mean(held)), float(np.mean(right))


def with_interval(values: Floats) -> tuple[float, float, float]:
    """The mean, and its 95% bootstrap interval."""
    means = np.random.default_rng(0).choice(values, (2000, len(values))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975]).tolist()
    return float(values.mean()), low, high
