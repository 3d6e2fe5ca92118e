"""The six methods and the default, trained on the same videos and measured on others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from reelrank.errors import BadInput
from reelrank.models.attention.labelled import Labelled, TooFewLabels, paired
from reelrank.models.attention.learner import Schedule
from reelrank.models.attention.scoring import scores
from reelrank.models.attention.settings import METHODS
from reelrank.models.attention.training import Trained, prepared, train
from reelrank.models.metrics import mean_of, pairwise_accuracy
from reelrank.records import Floats, Progress

Measure: TypeAlias = Callable[[Floats, Floats], float]
"""Of one video, from its scores and its targets."""

SHARED, BY_DOMAIN = "Default, shared", "Default, by domain"
ROWS = (*METHODS, SHARED, BY_DOMAIN)


@dataclass(frozen=True, eq=False)
class Result:
    trained: dict[str, Trained]
    """What scored each domain."""

    videos: Sequence[Labelled]
    scores: list[Floats]

    def by_domain(self, measure: Measure = pairwise_accuracy) -> dict[str, float]:
        figures: dict[str, list[float]] = {}
        for video, own in zip(self.videos, self.scores, strict=True):
            figures.setdefault(video.domain, []).append(measure(own, video.targets))
        return {domain: mean_of(own) for domain, own in figures.items()}

    def overall(self, measure: Measure = pairwise_accuracy) -> float:
        """Each domain counts alike."""
        return mean_of(self.by_domain(measure).values())


def set_aside(videos: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """About three quarters to train on, and the rest to compare on: whole videos, if there are enough."""
    fold = next(fold for fold in prepared(videos, None)[1] if paired(fold.held_out))
    return fold.training, fold.held_out


def compare(
    training: Sequence[Labelled],
    held_out: Sequence[Labelled],
    *,
    rows: Iterable[str] = ROWS,
    seed: int = 0,
    schedule: Schedule | None = None,
    progress: Progress | None = None,
) -> dict[str, Result]:
    """A result for each of `rows`. The held-out labels take no part in any choice.

    Every method learns from all domains together. `BY_DOMAIN` trains the shared default further on each.
    """
    wanted = set(rows)
    if unknown := wanted - set(ROWS):
        raise BadInput(f"The rows must be among {'; '.join(ROWS)}. Got {min(unknown)!r}.")
    names = [name for name in ROWS if name in wanted or (name == SHARED and BY_DOMAIN in wanted)]
    domains = sorted({video.domain for video in held_out})
    results: dict[str, Result] = {}

    def report(_: str, share: float) -> None:
        if progress:
            progress(f"Comparing: {names[len(results)]}", (len(results) + share) / len(names))

    for name in names:
        if name == BY_DOMAIN:
            trained = {own: _for_domain(results[SHARED].trained[own], training, own, seed) for own in domains}
            report(name, 1.0)
        else:
            method = None if name == SHARED else name
            trained = dict.fromkeys(
                domains, train(training, method, seed=seed, schedule=schedule, progress=report)
            )
        results[name] = Result(
            trained, held_out, [scores(trained[v.domain].model, v.grids) for v in held_out]
        )
    return {name: result for name, result in results.items() if name in wanted}


def _for_domain(shared: Trained, videos: Sequence[Labelled], domain: str, seed: int) -> Trained:
    own = [video for video in videos if video.domain == domain]
    if len(own) == len(videos):
        return shared
    try:
        return train(own, start=shared.model, seed=seed)
    except TooFewLabels:
        return shared
