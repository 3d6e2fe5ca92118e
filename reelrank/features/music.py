"""How much each moment sounds like music, even behind a voice."""

import torch
from torch.nn.functional import normalize

from reelrank.features.sound_frames import Singles
from reelrank.features.spectrum import FLOOR, Spectrum, band, least_around, ripple

BINS = band(90, 3000)
HELD_FRAMES = 5


def hear_music(spectrum: Spectrum) -> Singles:
    """For each frame, how well the harmonics that hold still match those of a fifth of a second before.

    A voice glides, so it drops out of the least power of a few frames. Notes stay, and give about 0.5.
    """
    held = normalize(ripple((least_around(spectrum.power[:, BINS], HELD_FRAMES) + FLOOR).log()), dim=1)
    before = (torch.arange(len(held)) - HELD_FRAMES - 1).clamp(min=0)
    return (held * held[before]).sum(1).numpy()
