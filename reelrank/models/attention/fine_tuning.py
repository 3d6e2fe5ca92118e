"""Training end to end: the backbone learns with the head. It wants a GPU."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np
import torch

from reelrank.errors import BadInput
from reelrank.models.attention.labelled import Labelled, paired
from reelrank.models.attention.learner import Learner, Schedule
from reelrank.models.attention.model import Arrays, SceneModel, refused
from reelrank.models.attention.network import Network, arrays_of
from reelrank.models.attention.training import prepared
from reelrank.models.attention.validation import Validation
from reelrank.models.metrics import mean_of
from reelrank.records import Progress
from reelrank.scene.backbones import Backbone

SCHEDULE = Schedule(epochs=4, videos=2, segments=6, rate=0.001, attention_rate=0.001)
"""A step holds 120 pictures and their gradients."""

_STAGE = "Fine-tuning the backbone"
_MOST_CHECKED = 400


def fine_tune(
    model: SceneModel,
    backbone: Backbone,
    videos: Sequence[Labelled],
    *,
    seed: int = 0,
    schedule: Schedule = SCHEDULE,
    progress: Progress | None = None,
) -> SceneModel:
    """Trains one of the model's networks further, with a copy of the backbone that made its grids.

    The videos' grids are those of `write_pictures`. The epoch is chosen on a fold that is left out, and if
    none gains there, `model` itself comes back. Otherwise the result needs new grids, from `backbone_of`.
    """
    backbone = backbone_of(model, backbone)
    if any(video.grids.shape != (backbone.side_px, backbone.side_px, 3) for video in videos):
        raise BadInput("Fine-tuning needs the videos' pictures at this backbone's size, not their grids.")
    fold = next(fold for fold in prepared(videos, model)[1] if paired(fold.held_out))
    learning = _with(backbone, arrays_of(backbone))
    network = Network.stored(model.settings, backbone.shape[-1], model.networks[fold.number])
    learner = Learner(network, fold.training, schedule, np.random.default_rng(seed), learning)
    validation, context_s = Validation(fold.held_out, learning, _MOST_CHECKED), model.settings.context_s

    def accuracy(network: Network) -> float:
        return mean_of(validation.accuracies(network, [context_s])[context_s])

    best, best_accuracy = model, accuracy(network)
    for epoch in range(1, schedule.epochs + 1):
        network = learner.epoch()
        if (reached := accuracy(network)) > best_accuracy:
            tuned = arrays_of(learning)
            name, networks = _with(backbone, tuned).name, {fold.number: arrays_of(network)}
            best = validation.calibrated(
                replace(model, backbone=name, networks=networks, tuned=tuned), [network]
            )
            best_accuracy = reached
        if progress:
            progress(_STAGE, epoch / schedule.epochs)
    return best


def backbone_of(model: SceneModel, pretrained: Backbone) -> Backbone:
    """What makes this model's grids, given the backbone that it started from."""
    backbone = _with(pretrained, model.tuned) if model.tuned else pretrained
    if backbone.name != model.backbone:
        raise BadInput(f"The model was trained on {model.backbone}; this backbone is {backbone.name}.")
    return backbone


def _with(backbone: Backbone, weights: Arrays) -> Backbone:
    other = Backbone(backbone.kind, deepcopy(backbone.layers), backbone.side_px, backbone.shape[-1])
    try:
        other.load_state_dict({key: torch.tensor(array) for key, array in weights.items()})
    except RuntimeError as error:
        raise refused(f"its fine-tuned weights do not fit {backbone.name}") from error
    return other
