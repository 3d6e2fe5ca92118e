"""A trained submodel: support vector regression that needs only NumPy to run."""

from dataclasses import dataclass

import numpy as np

from reelrank.models.scale import soft_clip
from reelrank.records import Floats


@dataclass(frozen=True, eq=False)
class Svr:
    support: Floats
    """The rallies that the kernel is centred on, in standard units."""

    coefficients: Floats
    gamma: Floats
    """The RBF kernel's width per feature; 0 for a feature that never varied in training."""

    intercept: Floats
    calibration: Floats
    """Slope and offset of the line that takes a prediction to the score scale."""

    def __call__(self, standard: Floats) -> Floats:
        rows, support = standard * np.sqrt(self.gamma), self.support * np.sqrt(self.gamma)
        distance = (rows**2).sum(axis=1)[:, None] + (support**2).sum(axis=1) - 2 * rows @ support.T
        slope, offset = self.calibration
        return soft_clip(slope * (np.exp(-distance) @ self.coefficients + self.intercept) + offset)
