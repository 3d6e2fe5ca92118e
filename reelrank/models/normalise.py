"""Features in standard units within their own video, since productions differ in gain, camera and voice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reelrank.records import EXTRAS, FEATURES, Floats

# Per feature: the knee above which it counts by ratio, a typical value, and a typical spread after that.
_TYPICAL = {
    "ammv": (0.005, 0.02, 0.6),
    "dsr": (0.5, 0.6, 0.35),
    "ace": (0.5, 1.2, 0.8),
    "apes": (50.0, 170.0, 0.25),
    "hd": (2.0, 7.0, 0.65),
    "cd": (2.0, 3.5, 0.7),
    "esd": (1.0, 0.8, 0.8),
    "strokes": (2.0, 5.0, 0.7),
    "swing_rate": (0.5, 0.7, 0.35),
    "replays": (1.0, 0.25, 0.45),
}
_KNEE, _VALUE, _SPREAD = np.array([_TYPICAL[name] for name in (*FEATURES, *EXTRAS)]).T

ENOUGH_RALLIES = 20
"""From this many rallies on, a video is measured against itself alone."""

_OUTLIER = 4.0


@dataclass(frozen=True, eq=False)
class Reference:
    """What each feature and each extra usually looks like, for videos with too few rallies to tell."""

    centre: Floats
    spread: Floats

    def completed(self) -> "Reference":
        """With the stated statistics for the columns that this one has none for."""
        known = len(self.centre)
        return Reference(
            np.r_[self.centre, STATED_REFERENCE.centre[known:]],
            np.r_[self.spread, STATED_REFERENCE.spread[known:]],
        )

    def updated(self, features: Floats) -> "Reference":
        """The statistics of these rallies, leaning on this reference the fewer they are."""
        values = _compress(features)
        count = np.isfinite(values).sum(axis=0)
        centre = np.nansum(values, axis=0) / np.maximum(count, 1)
        variance = np.nansum((values - centre) ** 2, axis=0) / np.maximum(count - 1, 1)
        lean = np.clip((ENOUGH_RALLIES - count) / (ENOUGH_RALLIES - 1), 0, 1) ** 3
        return Reference(
            centre=lean * self.centre + (1 - lean) * centre,
            spread=np.sqrt(lean * self.spread**2 + (1 - lean) * variance),
        )

    def standardise(self, features: Floats) -> Floats:
        """One video's features in standard units. A missing or constant feature is 0, the neutral value."""
        own = self.updated(features)
        standard = (_compress(features) - own.centre) / np.maximum(own.spread, 1e-12)
        standard[:, _constant(features)] = 0
        return _bounded(np.nan_to_num(standard))


def standard_looks(looks: Floats) -> Floats:
    """`Components.of` has centred and scaled them. A few segments say little of what is usual in a video."""
    few = min(len(looks) / ENOUGH_RALLIES, 1) ** 0.5
    return _bounded(few * looks).astype(np.float32)


def _bounded(standard: Floats) -> Floats:
    return _OUTLIER * np.tanh(standard / _OUTLIER)


def _compress(features: Floats) -> Floats:
    return np.arcsinh(features / _KNEE)


def _constant(features: Floats) -> NDArray[np.bool_]:
    known = np.isfinite(features)
    highest = features.max(axis=0, where=known, initial=-np.inf)
    lowest = features.min(axis=0, where=known, initial=np.inf)
    return np.isclose(highest, lowest, rtol=1e-9, atol=0) & (known.sum(axis=0) > 1)


STATED_REFERENCE = Reference(_compress(_VALUE), _SPREAD)


def reference_of(videos: Sequence[Floats]) -> Reference:
    """The reference that a model trained on these videos freezes."""
    pooled = STATED_REFERENCE.updated(np.vstack(videos))
    # A feature that never varied in training must not turn a later video's small change into an extreme.
    return Reference(pooled.centre, np.maximum(pooled.spread, STATED_REFERENCE.spread / 2))
