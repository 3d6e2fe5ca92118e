"""All the figures of one experiment, as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from reelrank.experiments.figures import Figures, Means, averaged, of_order
from reelrank.experiments.matches import Match, matches_of, telling
from reelrank.experiments.protocol import Draw, Protocol
from reelrank.experiments.replays import Trial, played, trials_of
from reelrank.models.held_out import Tested
from reelrank.models.ranker import Ranker
from reelrank.records import Floats
from reelrank.taste.taste import METHODS

# Beyond these the seed draws a sample, so that a report takes seconds in any library.
MOST_MATCHES, MOST_TRIALS = 400, 100


def report_on(
    videos: Sequence[Tested],
    ranker: Ranker | None = None,
    protocol: Protocol | None = None,
    methods: Sequence[str] = METHODS,
) -> dict[str, Any]:
    """Every figure is worked out within a match, and then averaged. `bayes` takes its scale from `ranker`."""
    ranker, protocol, every = ranker or Ranker(), protocol or Protocol(), matches_of(videos)
    drawn = protocol.chance(Draw.MATCHES).permutation(len(every))[:MOST_MATCHES]
    matches = [every[at] for at in sorted(drawn)]
    possible = trials_of(matches, protocol)
    trials = possible[:MOST_TRIALS]
    return {
        "protocol": asdict(protocol),
        "videos": sum(len(set(match.origins[:, 0])) for match in matches),
        "rallies": sum(len(match.origins) for match in matches),
        "raters": len({rater for match in matches for rater in match.views}),
        "sampled": len(matches) < len(every),
        "models": _of_models(matches, protocol),
        "agreement": averaged(averaged(_against_the_rest(match, protocol)) for match in matches),
        "trials": {
            "played": len(trials),
            "possible": len(possible),
            "halved": sum(each.teaching not in (None, each.marked) for each in trials),
        },
        "replayed": {method: _by_round(trials, ranker, method, protocol) for method in methods},
    }


def model_scores(tested: Tested) -> dict[str, Floats]:
    """A model that was not trained on the spot has no single SVR beside it."""
    scores = {"prior": tested.prior, "single": tested.single, "combined": tested.assessment.combined()}
    return {name: own for name, own in scores.items() if np.isfinite(own).all()}


def _of_models(matches: Sequence[Match], protocol: Protocol) -> dict[str, Means]:
    by_model: dict[str, list[dict[str, Any]]] = {}
    for match in matches:
        views = telling(match.views.values())
        for name, scores in model_scores(match.tested).items():
            lists = (view.measure(scores[view.rows], view.truth, protocol) for view in views)
            by_model.setdefault(name, []).append({**averaged(lists), **of_order(scores, match.tested.truth)})
    return {name: averaged(figures) for name, figures in by_model.items()}


def _against_the_rest(match: Match, protocol: Protocol) -> Iterator[Figures]:
    """The mean of the others takes the model's place. The other way round, a rater's ties would all lose."""
    raters = match.tested.raters
    counts, totals = np.isfinite(raters).sum(axis=0), np.nansum(raters, axis=0)
    views = (replace(view, rows=view.rows[counts[view.rows] > 1]) for view in match.views.values())
    for shared in telling(views):
        rest = ((totals[shared.rows] - shared.own) / (counts[shared.rows] - 1)).round(9)
        yield shared.measure(rest, shared.own, protocol) | of_order(rest, shared.own)


def _by_round(trials: Sequence[Trial], ranker: Ranker, method: str, protocol: Protocol) -> dict[str, Any]:
    results = [played(trial, ranker, method, protocol) for trial in trials]
    return {
        where: list(map(averaged, zip(*(each[where] for each in results if where in each), strict=True)))
        for where in ("marked", "unmarked")
    }
