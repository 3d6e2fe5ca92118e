"""The attention and ranking modules of Jiao et al., with the equations' numbers from their paper."""

from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from reelrank.models.attention.model import Arrays, refused
from reelrank.models.attention.settings import METHODS, Settings
from reelrank.networks import best_device

_LENGTH = 12.0
"""What pooled vectors are scaled to, so that one rate and one decay suit any backbone."""

_LEANING = 1.0
"""A video's own mean and spread are blended with this many segments' worth of the training videos'."""


class Network(nn.Module):
    centre: Tensor
    variance: Tensor
    """Of the pooled vectors. A training step leaves its batch's here."""

    usual: Tensor
    """The mean region. Regions are taken relative to it, or each step would move all weights together."""

    def __init__(self, settings: Settings, channels: int) -> None:
        super().__init__()
        self.settings, self.method = settings, METHODS[settings.method]
        # Its kernel is as wide as the regions that one weight depends on. At zero, all weigh alike.
        self.side = 3 if self.method.attention == "convolution" else 1
        self.attention = nn.Linear(channels, self.side**2, bias=False)
        self.bias = nn.Parameter(torch.zeros(()))
        nn.init.zeros_(self.attention.weight)
        # The paper's last ReLU is left out: it can die, and give every segment zero.
        self.ranking = (
            nn.Sequential(
                nn.Linear(channels, 256), nn.ReLU(), nn.Linear(256, 100), nn.ReLU(), nn.Linear(100, 1)
            )
            if self.method.deep
            else nn.Linear(channels, 1)
        )
        self.register_buffer("centre", torch.zeros(channels))
        self.register_buffer("variance", torch.ones(()))
        self.register_buffer("usual", torch.ones(channels))
        self.to(best_device())

    @classmethod
    def stored(cls, settings: Settings, channels: int, weights: Arrays) -> Self:
        network = cls(settings, channels)
        try:
            network.load_state_dict({key: torch.tensor(array) for key, array in weights.items()})
        except RuntimeError as error:
            raise refused("its layers do not fit its settings or its backbone") from error
        return network.train(False)

    def weights(self, cells: Tensor) -> Tensor:
        """Equation 5, from (k, frames, rows, columns, channels) to a weight for each region."""
        if self.method.attention is None:
            return cells.new_ones(cells.shape[:-1])
        sums = (self.attention(cells) - self.attention(self.usual)) / (self.usual.norm() + 1e-6)
        if self.side > 1:
            # Each tap is applied to every region and then shifted: far faster than a one-channel Conv2d.
            rows, columns = cells.shape[2:4]
            padded = functional.pad(sums, (0, 0, 1, 1, 1, 1))
            taps = [padded[:, :, y : y + rows, x : x + columns, 3 * y + x] for y, x in np.ndindex(3, 3)]
            sums = torch.stack(taps, dim=-1).sum(dim=-1, keepdim=True) / self.side
        return torch.sigmoid(sums[..., 0] + self.bias)

    def pooled(self, cells: Tensor) -> Tensor:
        """Equation 6, to (k, channels)."""
        weights, regions = self.weights(cells).flatten(1), cells.flatten(1, 3)
        if self.method.pooling == "average":
            return (weights[:, None] @ regions)[:, 0] / regions.shape[1]
        # Only each channel's winner has a gradient, so find it first. Pooling does that faster than argmax.
        with torch.no_grad():
            weighted = (regions * weights[..., None])[:, None].permute(0, 3, 1, 2)
            winners = functional.adaptive_max_pool2d(weighted, 1, return_indices=True)[1].flatten(1)
        return weights.gather(1, winners) * regions.gather(1, winners[:, None])[:, 0]

    def forward(self, pooled: Tensor, segments: Tensor) -> Tensor:
        """From (videos, k, channels) to (videos, k). `segments` says how many each video has in all."""
        own_centre = pooled.mean(dim=1, keepdim=True)
        centre, variance = self.centre, self.variance
        if self.training:
            centre = pooled.mean(dim=(0, 1))
            variance = (pooled - own_centre).square().sum(dim=2).mean()
            self.centre.copy_(centre.detach())
            self.variance.copy_(variance.detach())
        if self.settings.centred:
            trust = (segments / (segments + _LEANING))[:, None, None]
            centre = torch.lerp(centre, own_centre, trust)
            own_variance = (pooled - centre).square().sum(dim=2, keepdim=True).mean(dim=1, keepdim=True)
            variance = torch.lerp(variance, own_variance, trust)
        inputs = (pooled - centre) * _LENGTH * (variance + 1e-8).rsqrt()
        return self.ranking(inputs)[..., 0]


def arrays_of(module: nn.Module) -> Arrays:
    return {key: weights.cpu().numpy().copy() for key, weights in module.state_dict().items()}
