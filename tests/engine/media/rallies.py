"""A match as a film that `write_clip` can put in any form."""

import numpy as np

from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.media.sound import sound_blocks
from tests.engine.media.clips import RATE_HZ, Film


def film_of(path, length_s):
    """The start of a video, at 320 by 180 pixels, held in memory."""
    source = probe(path)
    pictures = []
    for frame in frames(source):
        if frame.time_s >= length_s:
            break
        pictures.append(frame.colour(180, 320)[..., ::-1].copy())
    times_s = source.timeline.frame_times_s[: len(pictures)]
    samples = next(sound_blocks(source, length_s, rate_hz=RATE_HZ))
    return Film(
        lambda time_s: pictures[max(times_s.searchsorted(time_s + 0.002) - 1, 0)],
        lambda at_s: samples.take(np.rint(at_s * RATE_HZ).astype(int), mode="clip"),
        length_s,
        zoom=2,
    )


def edges_s(analysis):
    return np.array([[each.start_s, each.end_s] for each in analysis.segments]).reshape(-1, 2)
