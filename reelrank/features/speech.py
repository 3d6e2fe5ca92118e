"""Where someone speaks, by silero-vad, and how the voice sounds there."""

from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from reelrank.features.phrases import SPOKEN
from reelrank.features.pitch import VOICED_FIT, track_pitch
from reelrank.features.sound_frames import HOP, Singles
from reelrank.features.spectrum import FLOOR, Spectrum, band, least_around

CONTEXT = 64
"""Samples of the frame before that silero-vad takes with each frame."""


def hear_speech(spectrum: Spectrum) -> tuple[Singles, Singles, Singles]:
    """For each frame: the probability of speech, its pitch in Hz (NaN unless voiced), its effort in dB."""
    probability = speech_probability(spectrum.samples)
    pitch_hz = np.full_like(probability, np.nan)
    spoken = np.flatnonzero(probability > SPOKEN)
    if len(spoken):
        tracked_hz, fit = track_pitch(spectrum.power[spoken])
        pitch_hz[spoken] = np.where(fit > VOICED_FIT, tracked_hz, np.nan)
    return probability, pitch_hz, _effort_db(spectrum.power)


def speech_probability(samples: Tensor) -> Singles:
    """What silero-vad gives when called frame by frame, with each layer run once over all frames."""
    layers, memory = _silero()
    frames = nn.functional.pad(samples, (CONTEXT, 0)).unfold(0, CONTEXT + HOP, HOP)
    # TorchScript would otherwise recompile during the first calls, which takes longer than they do.
    with torch.jit.optimized_execution(False):  # type: ignore[attr-defined]
        encoded = torch.cat([layers.encoder(layers.stft(batch)) for batch in frames.split(256)])
        states, _ = memory(encoded[..., 0])
        probability: Singles = layers.decoder.decoder(states.T[None])[0, 0].numpy()
    return probability


def _effort_db(power: Tensor) -> Singles:
    """A raised voice moves its energy from the lowest harmonics to the upper ones."""
    upper, lower = (power[:, bins].sum(1) + FLOOR for bins in (band(2000, 4000), band(60, 500)))
    # A crowd is bright too. Its part is a little more than the least that is heard between syllables.
    behind = 1.5 * least_around(upper[:, None], 15)[:, 0]
    upper = torch.maximum(upper - behind, 0.05 * upper)
    return (10 * (upper / lower).log10()).numpy()


@cache
def _silero() -> tuple[Any, nn.LSTM]:
    # Importing the package would set torch to one thread for the whole process.
    path = distribution("silero-vad").locate_file("silero_vad/data/silero_vad.jit")
    layers = torch.jit.load(str(path)).eval()._model
    for weights in layers.parameters():
        weights.requires_grad_(False)
    cell = layers.decoder.rnn.state_dict()
    memory = nn.LSTM(cell["weight_ih"].shape[1], cell["weight_hh"].shape[1]).requires_grad_(False)
    memory.load_state_dict({f"{name}_l0": weights for name, weights in cell.items()})
    return layers, memory
