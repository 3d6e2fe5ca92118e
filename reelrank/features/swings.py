"""Swings, as they show in a player's track.

The racquet is too small and too fast to see. The body is not: it goes out to the ball, stops and comes back.
"""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import shift

from reelrank.features.reversals import reversal_rate
from reelrank.features.sides import TICK_S, Side, smooth
from reelrank.records import Floats, Span

_FOLLOW_THROUGH_S = 0.3
"""From the stroke to the furthest point of the run."""

_UPRIGHT = 0.3
"""What a move up or down the picture counts for. The patch of change rises and falls with arms and legs."""

_SWING_HEIGHTS = 0.055
"""A peak that stands out by this much counts as half a swing."""


def swing_rate(sides: Sequence[Side], span: Span) -> float:
    """Swings a second, of both sides together. NaN if nobody was followed."""
    # Each swing is one peak and one trough.
    return reversal_rate(sides, span, _swinging, _SWING_HEIGHTS) / 2


def swing_scores(side: Side) -> Floats:
    """For each tick, how much more it looks like a swing than those around it, in standard deviations."""
    swinging = _swinging(side)
    swinging -= smooth(swinging, 1.2)
    return swinging / np.sqrt(smooth(swinging**2, 2.5) + _SWING_HEIGHTS**2)


def _swinging(side: Side) -> Floats:
    path = side.path.real + 1j * _UPRIGHT * side.path.imag
    swerve = abs(smooth(path, 0.15) - smooth(path, 0.5))
    # Setting off, turning and arriving back are three swerves, which must merge into one swing.
    merged = np.sqrt(smooth(swerve**2, 0.18))
    return shift(merged, -round(_FOLLOW_THROUGH_S / TICK_S), order=0, mode="nearest")
