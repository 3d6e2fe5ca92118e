"""Feature tables that look like a match's, for tests that need no video."""

import numpy as np

TYPICAL = np.array([0.02, 0.6, 1.3, 180.0, 7.0, 3.5, 1.0])


def match(seed, rallies=200):
    """Correlated, positive features, and the standard normal values behind them."""
    rng = np.random.default_rng(seed)
    latent = 0.55 * rng.normal(size=(rallies, 1)) + 0.83 * rng.normal(size=(rallies, 7))
    return TYPICAL * np.exp(0.4 * latent), latent
