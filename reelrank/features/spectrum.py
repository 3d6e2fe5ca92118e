"""Spectra of a stretch of sound, one row per frame.

The heavy steps go through torch, which releases the GIL and, unlike NumPy's BLAS, stays on one thread.
"""

from dataclasses import dataclass
from functools import cache

import librosa
import numpy as np
import torch
from torch import Tensor

from reelrank.features.sound_frames import HOP, Singles
from reelrank.media.sound import RATE_HZ

WINDOW = 1024
MEL_BANDS = 40
BINS_HZ = librosa.fft_frequencies(sr=RATE_HZ, n_fft=WINDOW)
FLOOR = 1e-6
"""Added to powers before a logarithm: 60 dB under the mean bin of levelled sound."""


@dataclass(frozen=True, eq=False)
class Spectrum:
    samples: Tensor
    """Levelled, so that nothing measured from here on depends on the recording's gain."""

    power: Tensor
    """Frames by `BINS_HZ`."""

    log_mel: Tensor
    """Frames by `MEL_BANDS`, in natural logarithms of power."""


def spectrum_of(samples: Singles) -> Spectrum:
    """Takes whole frames that are not all silent."""
    levelled = torch.tensor(samples)
    levelled *= 0.05 / levelled.square().mean().sqrt()
    power = power_spectra(windows(levelled, WINDOW))
    return Spectrum(levelled, power, (power @ _mel_filters() + FLOOR).log())


def windows(samples: Tensor, length: int) -> Tensor:
    """A view of `length` samples around the centre of each frame."""
    overhang = (length - HOP) // 2
    return torch.nn.functional.pad(samples, (overhang, overhang)).unfold(0, length, HOP)


def power_spectra(frames: Tensor) -> Tensor:
    bins = torch.fft.rfft(frames * torch.hann_window(frames.shape[1]), WINDOW)
    power: Tensor = bins.real.square() + bins.imag.square()
    return power


def band(low_hz: float, high_hz: float) -> slice:
    return slice(*np.searchsorted(BINS_HZ, (low_hz, high_hz)).tolist())


@cache
def _mel_filters() -> Tensor:
    filters = librosa.filters.mel(sr=RATE_HZ, n_fft=WINDOW, n_mels=MEL_BANDS, fmin=40, fmax=7400, norm=1)
    return torch.tensor(filters.T)
