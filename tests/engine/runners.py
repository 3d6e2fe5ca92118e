"""Tracks made from a script, for the features that start from tracks."""

import numpy as np

from reelrank.features.sides import find_sides
from reelrank.features.tracks import Track


def track(times_s, across, *, down=0.75, height=0.2):
    """Someone whose whole body moves. `across` is in their own heights."""
    ones = np.ones(len(times_s))
    places = 0.9 + across * height + 1j * down
    return Track(times_s, across + 0j, 0.3 * ones, height, places, height * ones, 0.5 * ones, ones)


def stroke_times_s(rng, count, tempo_s):
    return 1 + np.r_[0, np.cumsum(tempo_s * rng.uniform(0.85, 1.15, count - 1))]


def players(rng, span, strokes_s):
    """Two who take turns: each runs out to the ball, follows through, and comes back."""
    times_s = np.arange(span.start_s - 0.4, span.end_s + 0.6, 0.2)
    tracks = []
    for own_s, down, height in ((strokes_s[::2], 0.75, 0.2), (strokes_s[1::2], 0.2, 0.1)):
        reaches = rng.uniform(0.7, 1.5, len(own_s)) * rng.choice([-1, 1], len(own_s))
        across = np.exp(-0.5 * ((times_s[:, None] - own_s - 0.4) / 0.35) ** 2) @ reaches
        tracks.append(track(times_s, across + rng.normal(0, 0.03, len(times_s)), down=down, height=height))
    return find_sides(tracks, span)
