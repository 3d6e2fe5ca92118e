"""What the scene network learns from each video: people's labels, else edits, else the crowd."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import QuerySet

from library.models import Analysis, Video
from ranking.cuts import weak_labels
from ranking.labels import Ratings, ratings_of
from ranking.scenes.material import material
from reelrank.models.ranker import Ranker
from reelrank.records import EXTRAS, FEATURES, Floats

_REACTION = {"ace": 1, "apes": 1, "cd": 1, "esd": 1, "replays": 2}
_LEAST_SPREAD = 0.2


@dataclass(frozen=True, eq=False)
class Lesson:
    """One video. Its arrays have an entry for each row that is kept, and NaN for no label."""

    ratings: Ratings
    weak: Floats
    source: str
    """Of the weak labels: `cuts` or `crowd`, or empty if there are none."""

    @property
    def analysis(self) -> Analysis:
        return self.ratings.analysis

    @cached_property
    def targets(self) -> Floats:
        """Of every row. Weak labels fill the gaps between people's, on the scale that those use."""
        own, known = self.ratings.truth, np.isfinite(self.ratings.truth)
        if self.source:
            level, spread = (own[known].mean(), own[known].std()) if known.any() else (0.0, 1.0)
            standard = (self.weak - self.weak.mean()) / self.weak.std()
            own = np.where(known, own, level + max(spread, _LEAST_SPREAD) * standard)
        targets = np.full(len(self.analysis.spans_s), np.nan)
        targets[self.analysis.kept] = np.where(self.ratings.no_rally, np.nan, own)
        return targets

    @property
    def sources(self) -> Counter[str]:
        weak = int(np.isfinite(self.targets).sum()) - self.ratings.scored
        return +Counter({"labels": self.ratings.scored, self.source: weak})


def lessons(videos: QuerySet[Video], most_rows: int) -> list[Lesson]:
    """The crowd's come last, the newest first, and stop once all together have `most_rows`."""
    ratings = {each.analysis: each for each in ratings_of(videos)}
    cuts = {analysis: own for analysis, own in weak_labels(videos).items() if _varies(own)}

    def lesson(analysis: Analysis, weak: Floats | None, source: str) -> Lesson:
        own = ratings.get(analysis) or Ratings(analysis, {})
        return Lesson(own, np.full(analysis.count, np.nan) if weak is None else weak, source)

    found = {each: lesson(each, None, "") for each, own in ratings.items() if own.scored}
    found |= {each: lesson(each, own, "cuts") for each, own in cuts.items()}
    if "crowd" in material(videos).get("", {}):
        broadcasts = Analysis.objects.filter(video__in=videos.filter(is_sample=False), mode="broadcast")
        rows = sum(each.count for each in found)
        for analysis in broadcasts.select_related("video").order_by("-video__created").iterator(20):
            if rows >= most_rows:
                break
            if analysis not in cuts and _varies(reaction := _reaction(analysis)):
                found[analysis], rows = lesson(analysis, reaction, "crowd"), rows + analysis.count
    return list(found.values())


def sources_of(found: Iterable[Lesson]) -> dict[str, int]:
    return dict(sum((each.sources for each in found), Counter[str]()))


def _reaction(analysis: Analysis) -> Floats:
    """Cheers, excited speech and replays against the rest of the match, in steps: small gaps are noise."""
    weights = np.array([_REACTION.get(name, 0) for name in FEATURES + EXTRAS])
    return (2 * Ranker().assess(analysis.measures).standard @ weights / np.linalg.norm(weights)).round()


def _varies(values: Floats) -> bool:
    return len(np.unique(values)) > 1
