"""The pitch of a voice, by matching each spectrum against combs of harmonics.

The comb follows SWIPE' (Camacho and Harris, 2008): square-root magnitudes, and teeth only at the first and
the prime harmonics, so that half the true pitch scores badly. It reuses the spectrum, and costs one product.
"""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import avg_pool1d, max_pool1d, normalize, pad

from reelrank.features.sound_frames import Singles
from reelrank.features.spectrum import BINS_HZ, band

CANDIDATES_HZ = (60 * 2 ** np.arange(0, 3.4, 1 / 36)).astype(np.float32)
HARMONICS = (1, 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
BINS = band(0, 2500)
OCTAVES = torch.tensor(np.log2(CANDIDATES_HZ))

VOICED_FIT = 0.2
RANGE_FRAMES = 20
RANGE_OCTAVES = (-0.55, 0.25)
"""How far a voice strays from its pitch of that second. It sinks further than it rises, as it runs out."""

DOUBT = 0.04
"""Candidates whose scores are about this close share the estimate."""


def track_pitch(power: Tensor) -> tuple[Singles, Singles]:
    """For each frame of a power spectrogram, the pitch in Hz and how well it fits (0 for noise, up to 1)."""
    fit = normalize(power[:, BINS].sqrt().sqrt(), dim=1) @ _combs()
    score = fit + _support(fit) + _support(fit.flip(0)).flip(0)
    score -= 0.3 * _out_of_range(score, fit)
    return (2 ** ((score / DOUBT).softmax(1) @ OCTAVES)).numpy(), _at_best(score, fit).numpy()


def _at_best(score: Tensor, fit: Tensor) -> Tensor:
    return fit.gather(1, score.argmax(1, keepdim=True))[:, 0]


def _out_of_range(score: Tensor, fit: Tensor) -> Tensor:
    """The octaves by which each candidate lies outside the range of the clearly voiced frames around it."""
    weight = (_at_best(score, fit) - VOICED_FIT).clamp(min=1e-3).square()
    weighted = torch.stack([weight * OCTAVES[score.argmax(1)], weight])
    octaves, total = avg_pool1d(weighted, 2 * RANGE_FRAMES + 1, stride=1, padding=RANGE_FRAMES)
    away = OCTAVES - (octaves / total)[:, None]
    return (away - away.clamp(*RANGE_OCTAVES)).abs()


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
    combs = lobes * np.maximum(bins_hz, 30) ** -1.1
    return torch.tensor(combs / np.linalg.norm(combs.clip(min=0), axis=0), dtype=torch.float32)
