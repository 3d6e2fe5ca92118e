"""Feedback replayed from a rater's scores: a rally satisfies them if they gave it `conf` or more."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reelrank.experiments.figures import Figures, of_order
from reelrank.experiments.matches import LEAST_RALLIES, Match, View, telling
from reelrank.experiments.protocol import ROUNDS, Draw, Protocol, Standing
from reelrank.models.ranker import Ranker
from reelrank.records import Floats

_RATERS_IN_A_CURVE = 12


class Trial(NamedTuple):
    """One rater marks one match. What that taught is also tried on rallies that they did not mark."""

    marked: View
    teaching: View | None
    """What is marked for that second test: the same, or half of it for a rater who scored no other match."""

    unmarked: View | None


def trials_of(matches: Sequence[Match], protocol: Protocol) -> list[Trial]:
    """In the seed's order. Each of a rater's matches is marked once, and is the unmarked one once."""
    chance, by_rater = protocol.chance(Draw.TRIALS), defaultdict(list)
    for match in matches:
        for rater, view in match.views.items():
            if len(view.rows) >= LEAST_RALLIES:
                by_rater[rater].append(view)
    trials = []
    for views in by_rater.values():
        ring = [views[at] for at in chance.permutation(len(views))]
        if ring[1:]:
            trials += [Trial(view, view, ring[at - 1]) for at, view in enumerate(ring)]
        elif len((only := ring[0]).rows) < 2 * LEAST_RALLIES:
            trials.append(Trial(only, None, None))
        else:
            # By time, since neighbours in a match resemble each other.
            halves = [replace(only, rows=rows) for rows in np.array_split(only.rows, 2)]
            trials.append(Trial(only, *(halves[at] for at in chance.permutation(2))))
    return [trials[at] for at in chance.permutation(len(trials))]


def played(trial: Trial, ranker: Ranker, method: str, protocol: Protocol) -> dict[str, list[Figures]]:
    """The figures before any feedback and after each round, where it was marked and where it was not."""
    steps = _replayed(trial.marked, ranker, method, protocol)
    results = {"marked": _measured(trial.marked, steps)}
    if trial.teaching and trial.unmarked:
        if trial.teaching is not trial.marked:
            steps = _replayed(trial.teaching, ranker, method, protocol)
        results["unmarked"] = _measured(trial.unmarked, steps)
    return results


def scores_after_feedback(match: Match, ranker: Ranker, method: str, protocol: Protocol) -> Floats:
    """Each rally's score after the last round, averaged over the raters (the paper's figure 3)."""
    views = sorted(telling(match.views.values()), key=lambda view: -len(view.rows))[:_RATERS_IN_A_CURVE]
    curves = []
    for view in views:
        taste = _replayed(view, ranker, method, protocol)[-1].taste
        curves.append(taste.score(match.tested.assessment))
        curves[-1][view.rows] = taste.score(view.assessment)  # where it knows the rallies that were marked
    return np.mean(curves, axis=0)


def _replayed(view: View, ranker: Ranker, method: str, protocol: Protocol) -> list[Standing]:
    satisfying, steps = view.satisfying(protocol.conf), [protocol.begin(ranker, method, view.assessment)]
    for _ in range(ROUNDS):
        steps.append(steps[-1].after({row: bool(satisfying[row]) for row in steps[-1].listed.asked}))
    return steps


def _measured(view: View, steps: Sequence[Standing]) -> list[Figures]:
    protocol, by_taste = steps[0].protocol, {}
    for taste in dict.fromkeys(step.taste for step in steps):
        scores = taste.score(view.assessment)
        by_taste[taste] = view.measure(scores, view.truth, protocol) | of_order(scores, view.truth)
    return [by_taste[step.taste] for step in steps]
