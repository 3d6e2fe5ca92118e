"""The pitch of a voice, by matching each spectrum against combs of harmonics.

The comb follows SWIPE' (Camacho and Harris, 2008): square-root magnitudes, and teeth only at the first and
the prime harmonics, so that half the true pitch scores badly. It reuses the spectrum, and costs one product.
"""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import max_pool1d, normalize, pad

from reelrank.features.sound_frames import Singles
from reelrank.features.spectrum import BINS_HZ, band

CANDIDATES_HZ = (60 * 2 ** np.arange(0, 3.4, 1 / 36)).astype(np.float32)
HARMONICS = (1, 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
BINS = band(0, 2500)


def track_pitch(power: Tensor) -> tuple[Singles, Singles]:
    """For each frame of a power spectrogram, the pitch in Hz and how well it fits (0 for noise, up to 1)."""
    fit = normalize(power[:, BINS].sqrt().sqrt(), dim=1) @ _combs()
    best = (fit + _support(fit) + _support(fit.flip(0)).flip(0)).argmax(1, keepdim=True)
    return CANDIDATES_HZ[best[:, 0].numpy()], fit.gather(1, best)[:, 0].numpy()


def _support(fit: Tensor) -> Tensor:
    """What the two frames before say for each candidate: a voice glides, and does not leap."""
    support = torch.zeros_like(fit)
    for _ in range(2):
        near = max_pool1d(fit + support, 7, stride=1, padding=3)
        far = max_pool1d(near, 9, stride=1, padding=4) - 0.05
        support = 0.5 * pad(torch.maximum(near, far), (0, 0, 1, 0))[:-1]
    return support


@cache
def _combs() -> Tensor:
    bins_hz = BINS_HZ[BINS, None]
    multiple = bins_hz / CANDIDATES_HZ
    distance = np.abs(multiple[..., None] - HARMONICS)
    lobes = np.select([distance < 0.25, distance < 0.75], [1, 0.5]).sum(-1) * np.cos(2 * np.pi * multiple)
    # Steeper than SWIPE's decay: a crowd covers the upper harmonics first.
    combs = lobes * np.maximum(bins_hz, 30) ** -0.8
    return torch.tensor(combs / np.linalg.norm(combs.clip(min=0), axis=0), dtype=torch.float32)
