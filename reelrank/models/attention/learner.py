"""Gradient descent on the pairwise hinge loss. An epoch costs the same in a library of any size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim.lr_scheduler import LinearLR
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from reelrank.models.attention.labelled import Labelled
from reelrank.models.attention.network import Network
from reelrank.models.attention.scoring import cells_of
from reelrank.scene.backbones import Backbone


@dataclass(frozen=True)
class Schedule:
    epochs: int = 4
    steps: int = 25
    """In an epoch."""

    videos: int = 8
    segments: int = 16
    """A step draws this many from each of its videos, and takes all pairs within a video."""

    rate: float = 0.01
    decay: float = 0.1
    attention_rate: float = 0.01
    attention_decay: float = 0.01
    backbone_rate: float = 1e-5


_WARM_UP_STEPS = 10
_MEMORY = 0.95
"""The weights that are kept are a moving average over the steps, which is steadier than the last step's."""


class Learner:
    def __init__(
        self,
        network: Network,
        videos: Sequence[Labelled],
        schedule: Schedule,
        rng: np.random.Generator,
        backbone: Backbone | None = None,
    ) -> None:
        """With a `backbone`, the videos hold pictures, and it is trained too."""
        self._network, self._videos, self._schedule, self._rng = network, videos, schedule, rng
        self._backbone = backbone
        self._average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(_MEMORY), use_buffers=True)
        self._epochs = 0
        # Plain descent, unlike Adam, leaves alone the directions in which segments hardly differ.
        ranking = torch.optim.SGD(
            network.ranking.parameters(), schedule.rate, momentum=0.9, weight_decay=schedule.decay, fused=True
        )
        groups: list[dict[str, Any]] = [{"params": [network.attention.weight, network.bias]}]
        if backbone:
            groups.append({"params": list(backbone.parameters()), "lr": schedule.backbone_rate})
        others = torch.optim.AdamW(
            groups, schedule.attention_rate, weight_decay=schedule.attention_decay, fused=True
        )
        # Full steps at once would clear an easy task's margin before the attention had learned anything.
        self._rates = [
            LinearLR(ranking, 0.05, total_iters=_WARM_UP_STEPS),
            LinearLR(others, 0.05, total_iters=_WARM_UP_STEPS),
        ]

    def epoch(self) -> Network:
        """Trains for one more, and gives the network as it then stands."""
        self._network.train()
        for _ in range(self._schedule.steps):
            self._step()
        self._epochs += 1
        averaged: Network = self._average.module  # type: ignore[assignment]
        return averaged.train(False)

    def _step(self) -> None:
        count = self._schedule.videos
        chosen = np.resize(self._rng.permutation(len(self._videos)), count)
        videos = [self._videos[at] for at in chosen.tolist()]
        parts = [(video.grids, video.draw(self._schedule.segments, self._rng)) for video in videos]
        pooled = torch.cat([self._network.pooled(cells) for cells in cells_of(parts, self._backbone)])
        scores = self._network(
            pooled.unflatten(0, (count, -1)), pooled.new_tensor([len(v.grids) for v in videos])
        )
        targets = np.array([video.targets[rows] for video, (_, rows) in zip(videos, parts, strict=True)])
        gaps = np.maximum(targets[:, :, None] - targets[:, None], 0)
        gaps /= gaps.max(axis=(1, 2), keepdims=True)
        loss = hinge_loss(scores, scores.new_tensor(gaps), scores.new_tensor([*map(self._pace, videos)]))
        loss.backward()
        for rate in self._rates:
            rate.optimizer.step()
            rate.optimizer.zero_grad()
            rate.step()
        self._average.update_parameters(self._network)

    def _pace(self, video: Labelled) -> float:
        """The share of its highlights to learn from: all, until the network can judge, then more and more."""
        wanted = not self._network.method.deep or (self._network.settings.self_paced and video.noisy)
        return min(0.4 + 0.1 * self._epochs, 0.8) if wanted and self._epochs else 1.0


def hinge_loss(scores: Tensor, gaps: Tensor, paces: Tensor) -> Tensor:
    """Equations 2 and 3, with each video counting alike, as in the measure. The decay is the optimiser's.

    `gaps[v, i, j]` weighs the pair in which segment i of video v should beat j, and is 0 for no pair.
    Self-paced selection keeps the share `paces[v]` of those i that have the least loss.
    """
    losses = ((1 - scores[:, :, None] + scores[:, None]).relu() * gaps).sum(dim=2)
    weights = gaps.sum(dim=2)
    with torch.no_grad():
        ranks = torch.where(weights > 0, losses / weights, torch.inf).argsort(stable=True).argsort()
        kept = ranks < (paces * (weights > 0).sum(dim=1))[:, None]
    return ((losses * kept).sum(dim=1) / (weights * kept).sum(dim=1)).mean()
