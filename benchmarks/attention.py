"""The scene network against its baselines: on YouTube Highlights, and on an event pasted into real footage.

Every setting and epoch is chosen inside `compare`, from the training videos alone.
"""

import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

import numpy as np
import torch

from benchmarks.attention_clips import as_grids, average_precision, videos_in
from benchmarks.attention_events import Pasted, pasted_videos
from benchmarks.highlights import DOMAINS
from benchmarks.report import Row, data_folder, finish, options
from benchmarks.untrained import untrained_rows
from reelrank.models.attention.comparison import BY_DOMAIN, SHARED, Measure, compare
from reelrank.models.attention.labelled import Labelled
from reelrank.models.attention.settings import METHODS
from reelrank.models.attention.training import Trial
from reelrank.models.metrics import pairwise_accuracy
from reelrank.records import Floats
from reelrank.scene.backbones import pretrained

_SEEDS = 5
_PEAK = "peak on the event"
_ON_EVENTS = ("DCNN-A", "DCNN-M", "Att-F-M", SHARED)


@dataclass(frozen=True)
class Run:
    """What one seed gave."""

    figures: dict[str, dict[str, float]]
    """By method, then by column."""

    trials: list[tuple[str, float]]
    """The default's additions, and how each did in cross-validation on the training videos."""


OverSeeds: TypeAlias = Callable[[Callable[[int], Run]], list[Run]]


def main() -> None:
    parts = {"official": official_rows, "umt": umt_rows, "events": event_rows}
    parser = options(__doc__)
    parser.add_argument("--only", choices=[*parts, "untrained"], help="run one part")
    parser.add_argument("--processes", type=int, default=min(torch.get_num_threads(), _SEEDS))
    args = parser.parse_args()
    data, rows = data_folder(args), []
    # A step is too small to share among threads, so the seeds run side by side.
    with ProcessPoolExecutor(args.processes, get_context("spawn"), torch.set_num_threads, (1,)) as pool:

        def over_seeds(run: Callable[[int], Run]) -> list[Run]:
            return list(pool.map(run, range(args.seed, args.seed + _SEEDS)))

        for name in filter(lambda name: args.only in (None, name), parts):
            print(f"Running {name}", file=sys.stderr)
            with tempfile.TemporaryDirectory() as folder:
                rows += parts[name](data, Path(folder), over_seeds)
    finish(rows + (untrained_rows(data, args.seed) if args.only in (None, "untrained") else []))


def official_rows(data: Path, folder: Path, over_seeds: OverSeeds) -> list[Row]:
    videos = list(videos_in(data / "youtube_highlights"))
    training, test = (
        [video for video in videos if video.official_training == side] for side in (True, False)
    )
    runs = over_seeds(partial(_on_clips, _owner_pairs, *as_grids(training, test, folder)))
    return _rows("Official split, pairwise accuracy", runs, {(BY_DOMAIN, "mean"): 0.77})


def umt_rows(data: Path, folder: Path, over_seeds: OverSeeds) -> list[Row]:
    videos = list(videos_in(data / "youtube_highlights"))
    training, test = ([video for video in videos if video.umt == side] for side in ("train", "val"))
    runs = over_seeds(partial(_on_clips, average_precision, *as_grids(training, test, folder)))
    return _rows("UMT's split, mAP", runs, {(BY_DOMAIN, "mean"): 0.75})


def event_rows(data: Path, folder: Path, over_seeds: OverSeeds) -> list[Row]:
    """Every third clip is held out. The videos are the same for every seed."""
    videos = pasted_videos(data / "footage", pretrained(), folder, seed=0)
    training = [each.video for at, each in enumerate(videos) if at % 3]
    runs = over_seeds(partial(_on_events, training, videos[::3]))
    title, heads = "Pasted event, pairwise accuracy", ("Att-F-M", SHARED)
    targets = {(name, column): least for name in heads for column, least in (("mean", 0.95), (_PEAK, 0.8))}
    means = {name: np.mean([run.figures[name]["mean"] for run in runs]) for name in _ON_EVENTS}
    lead = float(min(means[name] for name in heads) - max(means["DCNN-A"], means["DCNN-M"]))
    return [*_rows(title, runs, targets), Row(f"{title}: lead over both", f"{lead:+.3f}", "> 0", lead > 0)]


def _owner_pairs(scores: Floats, kept: Floats) -> float:
    return pairwise_accuracy(scores, np.where(kept == 0, np.nan, kept))


def _on_clips(measure: Measure, training: list[Labelled], test: list[Labelled], seed: int) -> Run:
    results = compare(training, test, seed=seed)
    figures = {name: {"mean": own.overall(measure)} | own.by_domain(measure) for name, own in results.items()}
    return Run(figures, _named(results[SHARED].trained[DOMAINS[0]].trials))


def _on_events(training: list[Labelled], test: Sequence[Pasted], seed: int) -> Run:
    results = compare(training, [each.video for each in test], rows=_ON_EVENTS, seed=seed)
    figures = {name: {"mean": result.overall()} for name, result in results.items()}
    for name, result in results.items():
        model = result.trained[""].model
        if METHODS[model.settings.method].attention:
            figures[name][_PEAK] = float(np.mean([hit for each in test for hit in each.found(model)]))
    return Run(figures, _named(results[SHARED].trained[""].trials))


def _named(trials: Iterable[Trial]) -> list[tuple[str, float]]:
    def name(trial: Trial) -> str:
        return ", ".join(key for key, value in vars(trial.settings).items() if key != "method" and value)

    return [(name(trial) or "no addition", trial.accuracy) for trial in trials]


def _rows(title: str, runs: Sequence[Run], targets: Mapping[tuple[str, str], float]) -> list[Row]:
    rows = []
    for name, columns in runs[0].figures.items():
        figures = {column: [run.figures[name][column] for run in runs] for column in columns}
        domains = "".join(f"  {own} {np.mean(figures.pop(own)):.3f}" for own in DOMAINS if own in figures)
        for column, own in figures.items():
            least = targets.get((name, column), 0.0)
            measure = f"{title}: {name}" if column == "mean" else f"Pasted event, {column}: {name}"
            rows.append(
                Row(measure, _spread(own) + domains, f">= {least}" * bool(least), fmean(own) >= least)
            )
    tried: dict[str, list[float]] = {}
    for name, accuracy in (trial for run in runs for trial in run.trials):
        tried.setdefault(name, []).append(accuracy)
    return rows + [
        Row(f"  on training folds: {name}", f"{_spread(own)} in {len(own)} seeds")
        for name, own in tried.items()
    ]


def _spread(figures: Sequence[float]) -> str:
    return f"{np.mean(figures):.3f} ± {np.std(figures):.3f}"


if __name__ == "__main__":
    main()
