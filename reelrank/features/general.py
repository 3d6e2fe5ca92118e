"""The seven features in `general` mode, where each counts only as far as the segment is worth watching.

Junk then lies at the foot of every feature, so it comes last under the prior whatever weights a viewer has.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import median_filter, uniform_filter1d

from reelrank.features.reaction import Reaction
from reelrank.features.sound_frames import Singles, flags_within, frame_count, frames_of
from reelrank.features.soundscape import Soundscape
from reelrank.features.visual import mean_during
from reelrank.features.worth import worth
from reelrank.records import FEATURES, Floats, Span
from reelrank.segments.pieces import PIECE_S
from reelrank.segments.takes import Take

_WHOLE_S = 2.0
"""A shorter shot is too brief to take in, and counts in part. No longer shot gives so short a piece."""

_WIND_COST = 0.5
"""Wind spoils only the sound, and the fastest run has the most."""

_RUMBLE_SHARES, _WIND_DB = (0.5, 0.8), (-42.0, -30.0)
"""Over these ranges sound turns into wind. A quiet room rumbles too."""

_SUDDEN = 2.0
"""Times the energy of the second around it. Steady noise stays under this, however loud."""

_CHEER_DELAY_S = 2.0


def general_features(
    takes: Sequence[Take], reactions: Sequence[Reaction], soundscape: Soundscape, lowest_hz: float = math.inf
) -> Floats:
    """A row for each take. `reactions` are what was heard of each, as of a rally.

    `lowest_hz` is the lowest APES of the video's other segments, if these are not all.
    """
    if not takes:
        return np.empty((0, len(FEATURES)))
    wind, lengths_s = _wind(soundscape), np.array([take.length_s for take in takes])
    seen, ammv = np.array([_seen(take) for take in takes]).T
    kept = (lengths_s / _WHOLE_S).clip(max=1) * [1 - _WIND_COST * _mean(wind, take) for take in takes]
    # Squared, since a pocket and a jolt are as loud as any landing. Sound lifts only what is plain to see.
    heard = (kept * seen) ** 2
    apes, cd, esd = (_filled(each) for each in np.array([(r.apes, r.cd, r.esd) for r in reactions]).T)
    lowest_hz = np.minimum(apes.min(), lowest_hz)
    features = {
        "ammv": kept * ammv,
        # With no court, the tracks that turn most often are the filmer's own feet.
        "dsr": np.full(len(takes), math.nan),
        "ace": heard * _events(soundscape, wind, takes),
        "apes": lowest_hz + heard * (apes - lowest_hz),
        "hd": kept * seen * PIECE_S,
        "cd": heard * cd / lengths_s * PIECE_S,
        "esd": heard * esd / lengths_s * PIECE_S,
    }
    return np.column_stack([features[name] for name in FEATURES])


def _seen(take: Take) -> tuple[float, float]:
    """The mean worth, and the motion activity weighted by it."""
    if not len(steps := take.steps):
        return 0.0, 0.0
    worths = worth(steps, take.glances)
    return mean_during(steps, worths, take), mean_during(steps, worths * steps["spread"], take)


def _filled(values: Floats) -> Floats:
    """A missing value is neutral to the ranker, which would lift a pocket to the middle of the list."""
    known = np.isfinite(values)
    return np.where(known, values, np.median(values[known])) if known.any() else values


def _wind(soundscape: Soundscape) -> Floats:
    """From 0 to 1, for each frame."""
    energy = soundscape.energy.astype(np.float64)
    total, rumble = (
        uniform_filter1d(each, frame_count(1)) for each in (energy, energy * soundscape.rumble_share)
    )
    total = total.clip(min=1e-12)
    return np.interp(rumble / total, _RUMBLE_SHARES, (0, 1)) * np.interp(
        10 * np.log10(total), _WIND_DB, (0, 1)
    )


def _events(soundscape: Soundscape, wind: Floats, takes: Sequence[Take]) -> Floats:
    """How loud the cheers and the sudden sounds are, against all that is not rumble. Talk is neither."""
    clear = soundscape.energy * (1 - soundscape.rumble_share)
    if not clear.any():
        return np.full(len(takes), math.nan)
    sudden = (clear - _SUDDEN * median_filter(clear, frame_count(1))).clip(min=0) * (1 - wind) ** 2
    sudden[flags_within(soundscape.phrases, len(clear))] = 0
    cheering = clear * soundscape.crowd_share * flags_within(soundscape.cheers, len(clear))
    energies = [
        _mean(sudden, take) + _mean(cheering, Span(take.start_s, take.end_s + _CHEER_DELAY_S))
        for take in takes
    ]
    return np.sqrt(np.array(energies) / float(clear.mean()))


def _mean(values: Floats | Singles, span: Span) -> float:
    during = values[frames_of(span)]
    return float(during.mean()) if len(during) else 0.0
