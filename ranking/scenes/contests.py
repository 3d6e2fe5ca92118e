"""Whether a new scene model has earned its place for one mode."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ranking.live_model import live_model
from ranking.scenes.lessons import Lesson
from ranking.scenes.material import ENOUGH
from ranking.versions import unseen_scores
from reelrank.models.contest import Contest, contest
from reelrank.models.metrics import pairwise_accuracy
from reelrank.models.ranker import LEAST_LABELS
from reelrank.records import Floats

_CLEARLY = 2.58  # standard errors: more than the SVRs' 1.645, since training chose the best of many epochs
_SHIFTS = 24


@dataclass(frozen=True)
class Outcome:
    """Pairwise accuracies on segments that no model was trained on. `SceneVersion.contests` holds these."""

    on: list[str]
    """The sources of the labels."""

    segments: int
    alone: float
    luck: float
    """The scene scores by themselves, and what luck can reach."""

    matches: Sequence[tuple[str, float | None, float | None]]
    """A rival, the new model's figure and the rival's.

    On people's labels they are of the combined ranking, and the first rival is no scene model at all.
    """

    @property
    def won(self) -> bool:
        beaten = (new is not None and own is not None and new > own + 1e-9 for _, new, own in self.matches)
        return self.alone > self.luck and all(beaten)

    @property
    def harms(self) -> bool:
        """Whether enough of people's labels say that the ranking is better without it."""
        if self.on != ["labels"] or self.segments < ENOUGH:
            return False
        _, with_it, without = self.matches[0]
        return with_it is not None and without is not None and with_it < without


def judge(
    lessons: Sequence[Lesson], new: Sequence[Floats], rivals: dict[str, Sequence[Floats]]
) -> Outcome | None:
    """The lessons are of one mode, and scores are NaN where they were not held out. None if no pair is."""
    truths = [each.ratings.truth for each in lessons]
    if (alone := _against_luck(truths, new)) and alone.rallies >= LEAST_LABELS:
        on = ["labels"]
        three = unseen_scores(live_model().of(lessons[0].analysis.mode), [each.ratings for each in lessons])
        new = _combined(lessons, three, new)
        rivals = {"no scene model": three} | {
            name: _combined(lessons, three, own) for name, own in rivals.items()
        }
    else:
        truths, on = [each.weak for each in lessons], sorted({each.source for each in lessons} - {""})
        if not (alone := _against_luck(truths, new)):
            return None
    results = {name: contest(_where_known(truths, new), new, own) for name, own in rivals.items()}
    matches = [(name, own.new, own.live) if own else (name, None, None) for name, own in results.items()]
    return Outcome(on, alone.rallies, alone.new, alone.chance, matches)


def _combined(lessons: Sequence[Lesson], three: Sequence[Floats], scenes: Sequence[Floats]) -> list[Floats]:
    """The scene counts as much as each of the subspaces that the video has."""
    ranker = live_model().of(lessons[0].analysis.mode).ranker
    counts = [ranker.assess(each.analysis.measures).present.sum() for each in lessons]
    return [
        (count * own + scene) / (count + 1) for count, own, scene in zip(counts, three, scenes, strict=True)
    ]


def _against_luck(truths: Sequence[Floats], scores: Sequence[Floats]) -> Contest | None:
    """Luck is measured by shifting each video's scores against its labels.

    That keeps what a formula would miss: ties, rare highlights, and neighbours that resemble each other.
    """
    if not (result := contest(truths, scores, scores)):
        return None
    counts, variances = [], []
    for truth, own in zip(_where_known(truths, scores), scores, strict=True):
        own, truth = own[np.isfinite(truth)], truth[np.isfinite(truth)]
        if len(np.unique(truth.round(9))) > 1:
            shifts = np.unique(np.linspace(1, len(own) - 1, _SHIFTS).round().astype(int))
            counts.append(len(own))
            variances.append(
                np.mean([(pairwise_accuracy(np.roll(own, by), truth) - 0.5) ** 2 for by in shifts])
            )
    error = np.sqrt(np.square(counts) @ np.array(variances)) / max(sum(counts), 1)
    return replace(result, chance=max(result.chance, 0.5 + _CLEARLY * float(error)))


def _where_known(truths: Sequence[Floats], scores: Sequence[Floats]) -> list[Floats]:
    return [np.where(np.isfinite(own), truth, np.nan) for truth, own in zip(truths, scores, strict=True)]
