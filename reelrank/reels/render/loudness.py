"""Measures loudness (EBU R 128), and keeps peaks from clipping."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

import av
import numpy as np
from av.filter import Graph

from reelrank.media.mp4 import sound_frame
from reelrank.media.sound import Samples

RATE_HZ = 48_000
TARGET_LUFS = -18.0
_MOST_GAIN_DB = 24.0
"""Any more would only bring up the hiss of a clip in which nothing is heard."""

_SILENT_LUFS = -70.0


def evening_gain(blocks: Iterable[Samples]) -> float:
    """The factor that brings this sound to `TARGET_LUFS`."""
    lufs = _SILENT_LUFS
    for frame in _filtered(blocks, "ebur128", "metadata=1"):
        lufs = float(frame.metadata.get("lavfi.r128.I", lufs))
    return 10 ** (min(TARGET_LUFS - lufs, _MOST_GAIN_DB) / 20) if lufs > _SILENT_LUFS else 1.0


def limited(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """The same sound, at the same times, with its peaks held 2 dB under full scale."""
    for frame in _filtered(blocks, "alimiter", "limit=0.79:level=0:latency=1"):
        yield np.asarray(frame.to_ndarray(), np.float32).reshape(-1, 2)


def _filtered(blocks: Iterable[Samples], name: str, arguments: str) -> Iterator[av.AudioFrame]:
    graph = Graph()
    entry = graph.add_abuffer(
        sample_rate=RATE_HZ, format="flt", layout="stereo", time_base=Fraction(1, RATE_HZ)
    )
    graph.link_nodes(entry, graph.add(name, arguments), graph.add("abuffersink")).configure()

    def pushed(frame: av.AudioFrame | None) -> Iterator[av.AudioFrame]:
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while isinstance(ready := graph.pull(), av.AudioFrame):
                yield ready

    at = 0
    for block in blocks:
        yield from pushed(sound_frame(block, RATE_HZ, at))
        at += len(block)
    yield from pushed(None)
