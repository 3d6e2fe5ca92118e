"""Trains a scene model, and chooses its settings and its epoch by cross-validation on the same videos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch

from reelrank.errors import BadInput
from reelrank.models.attention.labelled import Fold, Labelled, TooFewLabels, paired, parted
from reelrank.models.attention.learner import Learner, Schedule
from reelrank.models.attention.model import Arrays, SceneModel
from reelrank.models.attention.network import Network, arrays_of
from reelrank.models.attention.scoring import networks_of, scores
from reelrank.models.attention.settings import Settings
from reelrank.models.attention.validation import Validation
from reelrank.models.metrics import mean_of
from reelrank.records import Floats, Progress

SCHEDULE = Schedule()
FURTHER = Schedule(epochs=3, steps=15, rate=0.003, attention_rate=0.003)
"""For a model that starts from another."""

_STAGE = "Training the scene network"
_CONTEXTS_S = (0.0, 2.0, 4.0)
_HEAD_START = 0.02
"""What further training must gain. On a domain's few videos, luck alone gives a smaller gain."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One choice of settings, at its best epoch."""

    settings: Settings
    epochs: int
    accuracy: float
    """Pairwise, on the held-out folds. Being the best of several, it is a little flattered."""

    networks: dict[int, Arrays] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Trained:
    model: SceneModel
    chosen: Trial
    trials: list[Trial]
    _folds: list[Fold] = field(repr=False)

    def held_out_scores(self, video: Labelled) -> Floats:
        """For a video given to `train`: each labelled segment by a network that never saw its label.

        NaN for the others. A video that taught nothing is scored whole, by the model itself.
        """
        if not video.has_pair:
            return scores(self.model, video.grids)
        found = np.full(len(video.grids), np.nan)
        for fold in self._folds:
            for own in (own for own in fold.held_out if own.key == video.key):
                blind = replace(self.model, networks={fold.number: self.chosen.networks[fold.number]})
                found[own.rows] = scores(blind, video.grids)[own.rows]
        return found


def train(
    videos: Sequence[Labelled],
    method: str | None = None,
    *,
    start: SceneModel | None = None,
    seed: int = 0,
    schedule: Schedule | None = None,
    progress: Progress | None = None,
) -> Trained:
    """Without a `method`: Att-F-M, with each addition that wins, as an ensemble of the folds' networks.

    With one of `METHODS`: the paper's form, as one network trained on all the videos.
    With `start`, a default model of more videos: that model trained further, for as long as it gains.
    """
    if start and (method or len(start.networks) < 2):
        raise BadInput("Only a default model can be trained further, and it keeps its method.")
    videos, folds = prepared(videos, start)
    schedule = schedule or (FURTHER if start else SCHEDULE)
    additions = [] if method or start else _additions(videos)
    planned, done = (
        (len(folds) * (1 + len(additions)) + bool(method)) * schedule.epochs,
        iter(range(1, 10**6)),
    )

    def advance() -> None:
        if progress:
            progress(_STAGE, next(done) / planned)

    runs = _Runs(folds, schedule, seed, start, advance)
    contexts_s = (0.0,) if method else (start.settings.context_s,) if start else _CONTEXTS_S
    trials = [runs.trial(start.settings if start else Settings(method or "Att-F-M"), contexts_s)]
    chosen = trials[0]
    for addition in additions:
        trials.append(runs.trial(addition(chosen.settings), contexts_s))
        chosen = max(chosen, trials[-1], key=lambda trial: trial.accuracy)

    if method:
        model = SceneModel(videos[0].grids.backbone, chosen.settings, {0: runs.on_all(videos, chosen)})
    else:
        whole = {video.key: len(video.rows) for video in videos}
        unseen = {v.checksum: f.number for f in folds for v in f.held_out if len(v.rows) == whole[v.key]}
        model = start or SceneModel(videos[0].grids.backbone, chosen.settings, {})
        model = replace(
            model, networks={**model.networks, **chosen.networks}, folds={**model.folds, **unseen}
        )
    model = Validation(videos).calibrated(model, networks_of(model, videos[0].grids))
    if progress:
        progress(_STAGE, 1.0)
    return Trained(model, chosen, trials, folds)


def prepared(videos: Sequence[Labelled], start: SceneModel | None) -> tuple[list[Labelled], list[Fold]]:
    """The videos that can teach something, and their folds."""
    if len({video.key for video in videos}) < len(videos):
        raise BadInput("Each video must have a key of its own.")
    usable = paired(videos)
    if len(names := {video.grids.backbone for video in usable}) > 1:
        raise BadInput(f"All grids must come from one backbone; got {' and '.join(sorted(names))}.")
    folds = parted(usable, start.folds if start else {}) if usable else []
    folds = [fold for fold in folds if not start or fold.number in start.networks]
    if not any(paired(fold.held_out) for fold in folds):
        raise TooFewLabels(
            "The scene network needs segments with different labels in two videos, or in two parts of one."
        )
    return usable, folds


def _additions(videos: Sequence[Labelled]) -> list[Callable[[Settings], Settings]]:
    additions: list[Callable[[Settings], Settings]] = [lambda own: replace(own, centred=True)]
    if any(video.noisy for video in videos):
        additions.append(lambda own: replace(own, self_paced=True))
    return additions


@dataclass(frozen=True)
class _Runs:
    folds: list[Fold]
    schedule: Schedule
    seed: int
    start: SceneModel | None
    advance: Callable[[], None]

    def trial(self, settings: Settings, contexts_s: Sequence[float]) -> Trial:
        """Trains a network for each fold, and finds the epoch and the context that suit them together."""
        weights: dict[int, dict[int, Arrays]] = {}
        accuracies: dict[tuple[int, float], list[float]] = {}
        for fold in self.folds:
            validation = Validation(fold.held_out)
            network = self._first(settings, fold.number, fold.training)
            learner = Learner(network, fold.training, self.schedule, self._rng(fold.number))
            for epoch in range(0 if self.start else 1, self.schedule.epochs + 1):
                if epoch:
                    network = learner.epoch()
                    self.advance()
                weights.setdefault(epoch, {})[fold.number] = arrays_of(network)
                for context_s, own in validation.accuracies(network, contexts_s).items():
                    accuracies.setdefault((epoch, context_s), []).extend(own)

        def merit(choice: tuple[int, float]) -> tuple[float, int]:
            """Among equals the latest epoch is best: its attention is the sharpest."""
            return mean_of(accuracies[choice]) + (0 if choice[0] else _HEAD_START), choice[0]

        epoch, context_s = max(accuracies, key=merit)
        accuracy = mean_of(accuracies[epoch, context_s])
        return Trial(replace(settings, context_s=context_s), epoch, accuracy, weights[epoch])

    def on_all(self, videos: Sequence[Labelled], trial: Trial) -> Arrays:
        number = len(self.folds)
        learner = Learner(
            self._first(trial.settings, number, videos), videos, self.schedule, self._rng(number)
        )
        for _ in range(trial.epochs):
            network = learner.epoch()
            self.advance()
        return arrays_of(network)

    def _first(self, settings: Settings, number: int, videos: Sequence[Labelled]) -> Network:
        if self.start:
            return networks_of(self.start, videos[0].grids)[list(self.start.networks).index(number)]
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(self._rng(number).integers(2**31)))
            network = Network(settings, videos[0].grids.shape[-1])
        network.usual.copy_(
            torch.tensor(np.mean([video.grids.pooled.mean(axis=0) for video in videos], axis=0))
        )
        return network

    def _rng(self, number: int) -> np.random.Generator:
        """The same for every trial, so that trials differ in their settings alone."""
        return np.random.default_rng([self.seed, number])
