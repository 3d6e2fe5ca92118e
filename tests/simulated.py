"""Feature tables and analyses that look like a match's, for tests that need no video."""

import numpy as np

from reelrank.records import Analysis, Segment, Span

TYPICAL = np.array([0.02, 0.6, 1.3, 180.0, 7.0, 3.5, 1.0])


def match(seed, rallies=200, mix=(0.55, 0.83)):
    """Correlated, positive features, and the standard normal values behind them.

    `mix` is how much of each value is shared by the rally's features, and how much is its own.
    """
    rng = np.random.default_rng(seed)
    latent = mix[0] * rng.normal(size=(rallies, 1)) + mix[1] * rng.normal(size=(rallies, 7))
    return TYPICAL * np.exp(0.4 * latent), latent


def extras_of(seed, features, latent):
    """Longer rallies have more strokes, and a quarter are replayed, more often the cheered ones."""
    pace, director, swing = np.random.default_rng([seed, 1]).normal(size=(3, len(features)))
    strokes = np.ceil(0.75 * features[:, 4] * np.exp(0.3 * pace)).astype(int)
    replays = np.digitize(0.5 * latent[:, 5] + 0.87 * director, [0.67, 1.5])
    return strokes, 0.7 * np.exp(0.2 * pace + 0.2 * swing), replays


def analysed_match(seed, rallies=200, shift_s=0.0):
    """The same match with extras, and a rally of 10 s every 30 s."""
    features, latent = match(seed, rallies)
    strokes, swing_rates, replays = extras_of(seed, features, latent)
    segments = []
    for row in range(rallies):
        at_s = 30 * row + shift_s
        segments.append(
            Segment(
                at_s + 5,
                at_s + 15,
                playback=Span(at_s + 3, at_s + 18),
                replays=(Span(at_s + 20, at_s + 24), Span(at_s + 25, at_s + 29))[: replays[row]],
                strokes_s=tuple(np.linspace(at_s + 5, at_s + 15, strokes[row]).tolist()),
                swing_rate=swing_rates[row].item(),
            )
        )
    return Analysis(30 * rallies + 30, "broadcast", tuple(segments), features, b"poster")
