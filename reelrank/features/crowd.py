"""A small network that hears cheering and applause, and how much of the sound is theirs.

`benchmarks/train_crowd.py` rebuilds its weights.
"""

from functools import cache
from itertools import pairwise
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from reelrank.features.sound_frames import HOP, POOL, Singles
from reelrank.features.spectrum import FLOOR, MEL_BANDS, Spectrum, band, local_mean, ripple

WEIGHTS = Path(__file__).with_name("crowd.safetensors")
TEXTURE_BANDS = [band(*edges_hz) for edges_hz in pairwise((90, 400, 800, 1400, 2400, 4000))]
CUES = MEL_BANDS + 3 * len(TEXTURE_BANDS) + 3


class CrowdNetwork(nn.Module):
    """Maps cues (batch, `CUES`, frames) to two logits a frame: is it cheering, and its share of the energy.

    Each output hears about a second on either side.
    """

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.frame = nn.Sequential(
            nn.BatchNorm1d(CUES),
            nn.Conv1d(CUES, width, 3, padding=1),
            nn.ReLU(),
            nn.Conv1d(width, width, 3, padding=1),
            nn.ReLU(),
            nn.AvgPool1d(POOL, ceil_mode=True),
        )
        self.context = nn.ModuleList(
            nn.Conv1d(width, width, 3, padding=reach, dilation=reach) for reach in (1, 2, 4)
        )
        self.verdict = nn.Sequential(
            nn.Dropout(0.1), nn.Conv1d(width, 2, 1), nn.Upsample(scale_factor=POOL, mode="linear")
        )

    def forward(self, cues: Tensor) -> Tensor:
        state = self.frame(cues)
        for layer in self.context:
            state = state + layer(state).relu()
        logits: Tensor = self.verdict(state)
        return logits[..., : cues.shape[-1]]


def hear_crowd(spectrum: Spectrum) -> tuple[Singles, Singles]:
    """For each frame, the probability of cheering or applause, and the crowd's share of the energy."""
    probability, share = _network()(crowd_cues(spectrum)[None])[0].sigmoid().numpy()
    return probability, share


def crowd_cues(spectrum: Spectrum) -> Tensor:
    """`CUES` by frames: the spectrum's shape, its fine texture, and the crackle of claps."""
    level = local_mean(spectrum.log_mel.logsumexp(1)[None], 31)
    shape = (spectrum.log_mel.T - level).clamp(min=-14)
    return torch.cat([shape, _texture(spectrum.power), _crackle(spectrum.samples)])


def _texture(power: Tensor) -> Tensor:
    """How deep the harmonics of each band are, and how long they stay: notes hold still, shouts drift."""
    harmonics = ripple((power[:, : TEXTURE_BANDS[-1].stop] + FLOOR).log())
    frames = torch.arange(len(harmonics))
    products = [harmonics * harmonics[(frames - lag).clamp(min=0)] for lag in (0, 2, 6)]
    return torch.stack([product[:, bins].mean(1) for product in products for bins in TEXTURE_BANDS]).asinh()


def _crackle(samples: Tensor) -> Tensor:
    """How uneven the treble is from one 2 ms slice to the next."""
    slices = samples.diff(prepend=samples[:1]).square().view(-1, HOP // 32, 32).mean(2)
    log_energy = (slices + FLOOR / HOP).log()
    steps = log_energy.diff()
    return torch.stack([log_energy.std(1), steps.abs().mean(1), steps.amax(1)]).asinh()


@cache
def _network() -> CrowdNetwork:
    network = CrowdNetwork().eval().requires_grad_(False)
    network.load_state_dict(load_file(WEIGHTS))
    return network
