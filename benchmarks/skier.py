"""Someone with one video and no labels: is what they like on top after twenty marks?

`skier.tsv` is model-labelled, from contact sheets. It likes jumps and rails, and in one clip the dog.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import reelrank
from benchmarks.footage import OTHER_SPORTS
from benchmarks.outings import TAKE_S, Stretch, splice_takes
from benchmarks.sound_data import table
from benchmarks.viewers import SLIPS
from reelrank import Ranker, Taste
from reelrank.media.probe import probe
from reelrank.models.metrics import pairwise_accuracy
from reelrank.models.ranker import Assessment
from reelrank.records import Analysis, Floats, Span
from reelrank.scene.backbones import Backbone, pretrained
from reelrank.scene.components import Components
from reelrank.scene.grids import Singles
from reelrank.scene.looking import write_grids

MARKS = 20
WAYS = {
    "none": (None, False),
    "alg1": ("subspace", True),
    "bayes": ("bayes", False),
    "+looks": ("bayes", True),
}
"""The method that learns from the marks, and whether it is given the looks."""

_REPORTED = ("ski_park_jumps_rails_portrait", "skateboard_park_low_follow")
_LIKED, _OTHER = "liked", "other"
_TAKES = {_LIKED: 24, _OTHER: 96}
_MOST_STRETCHES, _FEWEST_STRETCHES = 16, 8  # of a clip among others, and of one that can be the liked one


@dataclass(frozen=True, eq=False)
class Outing:
    """One video, with a segment for each take."""

    name: str
    takes: Sequence[Stretch]
    likeable: Sequence[str]
    """The kinds that a viewer may like, one each."""

    analysis: Analysis
    pooled: Singles

    def outcomes(self, viewers: int, seed: int) -> Floats:
        """Per viewer, as `_judged` gives them: for chance, each of `WAYS`, and true marks on all else."""
        looks = Components.fit([self.pooled]).of(self.pooled)
        videos = [Ranker().assess(replace(self.analysis, looks=each)) for each in (None, looks)]
        outcomes = []
        for number in range(viewers):
            rng = np.random.default_rng([seed, number])
            liked = np.array([take.kind == self.likeable[number % len(self.likeable)] for take in self.takes])
            hidden, clicks = self._hidden(rng), liked ^ (rng.random(len(liked)) < SLIPS)
            lists = [
                _after_marks(videos[with_looks], method, clicks, ~hidden) if method else videos[0].combined()
                for method, with_looks in WAYS.values()
            ]
            told_all = Taste(Ranker())
            told_all.mark(
                videos[True],
                {row: bool(liked[row]) for row in rng.permutation(len(liked)) if not hidden[row]},
            )
            lists.append(told_all.score(videos[True]))
            chance = liked[hidden].mean(), 0.5
            outcomes.append([chance, *(_judged(scores[hidden], liked[hidden]) for scores in lists)])
        return np.array(outcomes)

    def _hidden(self, rng: Generator) -> NDArray[np.bool_]:
        """Every take of half of each kind's stretches, which follow each other in their clip."""
        hidden = set()
        for kind in sorted({take.kind for take in self.takes}):
            own = sorted(
                {take for take in self.takes if take.kind == kind}, key=lambda each: each.span.start_s
            )
            hidden.update((2 * own)[rng.integers(len(own)) :][: len(own) // 2])
        return np.array([take in hidden for take in self.takes])


def _after_marks(
    video: Assessment, method: str, clicks: NDArray[np.bool_], markable: NDArray[np.bool_]
) -> Floats:
    """Each mark goes to the best segment that has none yet. Then the round ends."""
    taste, left, marks = Taste(Ranker(), method), markable.copy(), {}
    for _ in range(MARKS):
        row = int(np.where(left, taste.score(video), 0).argmax())
        marks[row], left[row] = bool(clicks[row]), False
        taste.mark(video, {row: marks[row]})
    taste.update(video, marks)
    return taste.score(video)


def _judged(scores: Floats, liked: NDArray[np.bool_]) -> tuple[float, float]:
    """The liked share of a top that has room for just the liked ones, and the pairwise accuracy."""
    return liked[np.argsort(-scores)[: liked.sum()]].mean(), pairwise_accuracy(scores, liked.astype(float))


def outings_in(footage: Path, seed: int, *, tuning: bool = False) -> Iterator[Outing]:
    """One sport among others, and then the liked moments of each labelled clip among the rest of it."""
    backbone, rng = pretrained(), np.random.default_rng(seed)
    labelled: dict[Path, list[Stretch]] = {}
    for row in table(Path(__file__).with_suffix(".tsv")):
        clip, span = footage / row["file"], Span(float(row["start_s"]), float(row["end_s"]))
        labelled.setdefault(clip, []).append(Stretch(clip, span, _LIKED if int(row["liked"]) else _OTHER))
    paths = [path for folder in (*OTHER_SPORTS, "summe") for path in sorted(footage.glob(f"{folder}/*.mp4"))]
    others = [path for path in paths if path not in labelled][tuning::2]
    own = [path for path in labelled if (path.stem not in _REPORTED) == tuning]

    mixed = [stretch for path in (*own, *others) for stretch in _spread_over(path)]
    counts = Counter(stretch.kind for stretch in mixed)
    likeable = [kind for kind, count in counts.items() if count >= _FEWEST_STRETCHES]
    yield _filmed(f"one clip among {len(counts)}, shuffled", _shuffled(mixed, rng), likeable, backbone, rng)
    yield _filmed("the same, with each clip in one piece", mixed, likeable, backbone, rng)
    for path in own:
        takes = []
        for kind, count in _TAKES.items():
            takes += (count * [each for each in labelled[path] if each.kind == kind])[:count]
        yield _filmed(f"within {path.stem}", _shuffled(takes, rng), [_LIKED], backbone, rng)


def _spread_over(clip: Path) -> list[Stretch]:
    """Seconds that do not overlap."""
    length_s = probe(clip).duration_s
    starts_s = np.linspace(0, length_s, min(int(length_s / TAKE_S), _MOST_STRETCHES), endpoint=False)
    return [Stretch(clip, Span(start_s, start_s + TAKE_S), clip.stem) for start_s in starts_s.tolist()]


def _shuffled(takes: list[Stretch], rng: Generator) -> list[Stretch]:
    return [takes[index] for index in rng.permutation(len(takes))]


def _filmed(
    name: str, takes: list[Stretch], likeable: list[str], backbone: Backbone, rng: Generator
) -> Outing:
    """The segments are given, since one that ran over a splice would mix marked and hidden footage."""
    spans_s = [(index * TAKE_S, (index + 1) * TAKE_S) for index in range(len(takes))]
    with tempfile.TemporaryDirectory() as folder:
        splice_takes(takes, path := Path(folder, "outing.mp4"), rng)
        analysis = reelrank.analyse(path, mode="general", spans=spans_s)
        grids = write_grids(probe(path), [Span(*each) for each in spans_s], backbone, Path(folder, "grids"))
        return Outing(name, takes, likeable, analysis, grids.pooled)
