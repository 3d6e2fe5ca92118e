"""Candidate racket hits: sudden broadband sounds that die away at once."""

import librosa
import numpy as np

from reelrank.features.sound_frames import Singles, frame_count
from reelrank.features.spectrum import MEL_EDGES_HZ, Spectrum

BANDS = (MEL_EDGES_HZ[1:-1] > 300) & (MEL_EDGES_HZ[1:-1] < 6000)
RISE_DB = 6.0
"""Averaged over the bands, against the sound just before."""

FALL_DB = 3.0
"""Within a tenth of a second. A syllable or a shout goes on for longer."""


def hear_hits(spectrum: Spectrum) -> Singles:
    """For each frame, the rise in dB of a hit that peaks there, else 0."""
    level_db = 10 / np.log(10) * spectrum.log_mel.numpy()[:, BANDS].mean(1)
    around_db = librosa.util.frame(np.pad(level_db, 3, mode="edge"), frame_length=7, hop_length=1)
    rise_db = level_db - around_db[:2].max(0)
    sharp = (rise_db > RISE_DB) & (level_db - around_db[-1] > FALL_DB)
    strength_db = np.where(sharp, rise_db, 0).astype(np.float32)
    apart = frame_count(0.13)
    peaks = librosa.util.peak_pick(
        strength_db,
        pre_max=apart,
        post_max=apart,
        pre_avg=apart,
        post_avg=apart,
        delta=1,
        wait=apart,
        sparse=False,
    )
    return np.where(peaks, strength_db, np.float32(0))
