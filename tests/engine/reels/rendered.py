"""Reads a reel back, as a player that takes parameter sets from the file's header alone."""

import av
import numpy as np

from benchmarks.reels import from_header_alone
from reelrank.media.probe import probe
from reelrank.records import Span
from reelrank.reels.clips import Clip
from tests.engine.media.clips import RATE_HZ, shown_s, write_clip


def clips_of(source, *spans_s, **more):
    return [Clip(source, Span(*span_s), **more) for span_s in spans_s]


def copyable(path, x264="", **form):
    """The test film in BT.709, as HD video is, with a keyframe every second."""
    settings = {"x264-params": ":".join(filter(None, ["colormatrix=bt709:scenecut=0", x264]))}
    return probe(write_clip(path, options=settings, **form))


def pictures(path):
    """The frames' times, and the frames in grey."""
    frames = [(frame.time, frame.to_ndarray(format="gray")) for frame in from_header_alone(path)]
    return np.array([time_s for time_s, _ in frames]), [grey for _, grey in frames]


def sound(path):
    with av.open(f"file:{path}") as container:
        frames = list(container.decode(audio=0))
    assert (frames[0].time, frames[0].sample_rate) == (0, RATE_HZ)
    return np.concatenate([frame.to_ndarray().mean(axis=0) for frame in frames])


def frames_in_s(clip):
    times_s = clip.source.timeline.frame_times_s
    return times_s[(times_s >= clip.span.start_s - 0.002) & (times_s < clip.span.end_s - 0.002)]


def assert_exact(path, clips, rendered):
    """Every frame of the clips is there once and on time, and the file holds no other, hidden or not."""
    wanted_s = [frames_in_s(clip) for clip in clips]
    times_s, greys = pictures(path)
    np.testing.assert_allclose([shown_s(grey) for grey in greys], np.concatenate(wanted_s), atol=0.011)
    due_s = [own_s - own_s[0] + start_s for own_s, start_s in zip(wanted_s, rendered.starts_s, strict=True)]
    np.testing.assert_allclose(times_s, np.concatenate(due_s), atol=0.001)
    with av.open(f"file:{path}") as container:
        picture = container.streams.video[0]
        assert picture.frames == len(greys)
        assert abs(picture.duration * picture.time_base - rendered.duration_s) < 0.002
