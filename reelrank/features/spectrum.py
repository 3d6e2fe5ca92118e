"""Spectra of a stretch of sound, one row per frame.

The heavy steps go through torch, which releases the GIL and can be held to one thread for one caller.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from threading import Thread

import librosa
import numpy as np
import torch
from torch import Tensor

from reelrank.features.sound_frames import HOP, Singles
from reelrank.media.sound import RATE_HZ

WINDOW = 1024
MEL_BANDS = 40
RUMBLE_HZ = 250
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


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Hold the calling thread's torch work to that thread, and leave the rest of the process alone.

    The steps are so small that more threads mostly wait for each other, above all on a busy machine.
    """
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    # That call also sets the count with which new threads start. From another thread it sets only that.
    restorer = Thread(target=torch.set_num_threads, args=(usual,))
    restorer.start()
    restorer.join()
    try:
        yield
    finally:
        torch.set_num_threads(usual)


def spectrum_of(samples: Singles) -> Spectrum:
    """Takes whole frames that are not all silent."""
    levelled = torch.tensor(samples)
    levelled *= 0.05 / levelled.square().mean().sqrt()
    power = power_spectra(windows(levelled, WINDOW))
    return Spectrum(levelled, power, (power @ _mel_filters() + FLOOR).log())


def rumble_share(spectrum: Spectrum) -> Singles:
    return (spectrum.power[:, band(0, RUMBLE_HZ)].sum(1) / (spectrum.power.sum(1) + FLOOR)).numpy()


def windows(samples: Tensor, length: int) -> Tensor:
    """A view of `length` samples around the centre of each frame."""
    overhang = (length - HOP) // 2
    return torch.nn.functional.pad(samples, (overhang, overhang)).unfold(0, length, HOP)


def power_spectra(frames: Tensor) -> Tensor:
    bins = torch.fft.rfft(frames * torch.hann_window(frames.shape[1]), WINDOW)
    power: Tensor = bins.real.square() + bins.imag.square()
    return power


def ripple(log_power: Tensor) -> Tensor:
    """The harmonics of each frame, without the envelope that they lie on."""
    return log_power - local_mean(log_power, 13)


def local_mean(rows: Tensor, width: int) -> Tensor:
    padded = torch.nn.functional.pad(rows, (width // 2, width // 2), mode="replicate")
    return torch.nn.functional.avg_pool1d(padded, width, stride=1)


def least_around(values: Tensor, frames: int) -> Tensor:
    """The least of each column of `values` over this odd number of frames around each."""
    return -torch.nn.functional.max_pool1d(-values.T, frames, stride=1, padding=frames // 2).T


def band(low_hz: float, high_hz: float) -> slice:
    return slice(*np.searchsorted(BINS_HZ, (low_hz, high_hz)).tolist())


@cache
def _mel_filters() -> Tensor:
    filters = librosa.filters.mel(sr=RATE_HZ, n_fft=WINDOW, n_mels=MEL_BANDS, fmin=40, fmax=7400, norm=1)
    return torch.tensor(filters.T)
