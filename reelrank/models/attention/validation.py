"""Measuring a network during training, on so few segments that a large library costs no more."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reelrank.models.attention.labelled import Labelled, paired
from reelrank.models.attention.model import SceneModel
from reelrank.models.attention.network import Network
from reelrank.models.attention.scoring import in_context, raw_outputs
from reelrank.models.metrics import pairwise_accuracy
from reelrank.records import Floats
from reelrank.scene.backbones import Backbone

_MOST_VIDEOS = 100


class Validation:
    def __init__(
        self, videos: Sequence[Labelled], backbone: Backbone | None = None, most: int = 4000
    ) -> None:
        """Takes at most `most` segments, the same each time. With a backbone, the videos hold pictures."""
        rng = np.random.default_rng(0)
        usable = paired(videos)
        usable = [usable[at] for at in rng.permutation(len(usable))[:_MOST_VIDEOS]]
        counts, each = np.array([len(video.rows) for video in usable]), most
        while np.minimum(counts, each).sum() > most:
            each = each * 3 // 4
        self._backbone = backbone
        self._samples = [
            (video, video.rows if len(video.rows) <= each else np.unique(video.draw(each, rng)))
            for video in usable
        ]

    def accuracies(self, network: Network, contexts_s: Sequence[float]) -> dict[float, list[float]]:
        """Of each video, under each context."""
        raw = self._raw([network.train(False)])
        return {
            context_s: [
                pairwise_accuracy(own, video.targets[rows])
                for own, (video, rows) in zip(self._in_context(raw, context_s), self._samples, strict=True)
            ]
            for context_s in contexts_s
        }

    def calibrated(self, model: SceneModel, networks: Sequence[Network]) -> SceneModel:
        """With the map that puts these videos' mean output in the middle of the scale."""
        outputs = np.concatenate(self._in_context(self._raw(networks), model.settings.context_s))
        return replace(model, centre=float(outputs.mean()), spread=max(float(outputs.std()), 1e-6))

    def _raw(self, networks: Sequence[Network]) -> list[Floats]:
        return [raw_outputs(networks, (video.grids, rows), self._backbone) for video, rows in self._samples]

    def _in_context(self, raw: Sequence[Floats], context_s: float) -> list[Floats]:
        return [
            in_context(own, video.grids.spans_s[rows], context_s)
            for own, (video, rows) in zip(raw, self._samples, strict=True)
        ]
