"""The scale that every shown score lies on, 0.1 to 1.0, and the monotone maps onto it."""

import numpy as np

from reelrank.records import Floats

LOWEST, HIGHEST = 0.1, 1.0
NEUTRAL = (LOWEST + HIGHEST) / 2
_HALF_RANGE = HIGHEST - NEUTRAL
_SHOULDER = 0.1


def sigmoid(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 700)))  # beyond that, exp overflows


def from_log_odds(log_odds: Floats) -> Floats:
    return LOWEST + (HIGHEST - LOWEST) * sigmoid(log_odds)


def to_log_odds(scores: Floats) -> Floats:
    return 2 * np.arctanh(np.clip((scores - NEUTRAL) / _HALF_RANGE, -1 + 1e-9, 1 - 1e-9))


def soft_clip(values: Floats) -> Floats:
    """Leave 0.2 to 0.9 as it is and bend the rest into the scale. Clipping would tie the best rallies."""
    inner = np.clip(values, LOWEST + _SHOULDER, HIGHEST - _SHOULDER)
    beyond = values - inner
    return inner + _SHOULDER * beyond / (_SHOULDER + np.abs(beyond))
