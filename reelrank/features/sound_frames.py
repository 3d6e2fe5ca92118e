"""The grid of 32 ms frames on which all sound is described, and spans of time on that grid."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank.media.sound import RATE_HZ
from reelrank.records import Span

Singles: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]

HOP = 512
"""Samples per frame: the step that silero-vad takes."""

FRAME_S = HOP / RATE_HZ
STRETCH_FRAMES = 2048
MARGIN_FRAMES = 48

POOL = 4
"""Frames that the crowd network takes together. The analysis repeats itself with this period."""


def frame_count(seconds: float) -> int:
    return round(seconds / FRAME_S)


def frames_of(span: Span) -> slice:
    return slice(max(0, frame_count(span.start_s)), max(0, frame_count(span.end_s)))


def stretches(blocks: Iterable[Singles]) -> Iterator[tuple[Singles, slice]]:
    """Regroup blocks into about a minute of whole frames, with a margin of context on each side.

    Yields the samples, and which of their frames are not margin. Where the stretches fall does not
    depend on the sizes of the blocks.
    """
    held: list[Singles] = []
    count = lead = 0
    for block in blocks:
        held.append(np.asarray(block, np.float32))
        count += len(block)
        while count >= (size := (lead + STRETCH_FRAMES + MARGIN_FRAMES) * HOP):
            samples = held[0] if len(held) == 1 else np.concatenate(held)
            yield samples[:size], slice(lead, lead + STRETCH_FRAMES)
            held = [samples[size - 2 * MARGIN_FRAMES * HOP :]]
            count, lead = len(held[0]), MARGIN_FRAMES
    if count >= HOP:
        yield np.concatenate(held)[: count // HOP * HOP], slice(lead, None)


def on_own_grid(samples: Singles) -> tuple[Singles, int]:
    """The samples, padded so that frames fall on the sound's own pulse, and how many were put in front.

    The networks answer a little otherwise wherever a frame cuts a syllable or a clap, and each encoder and
    container delays the sound by its own few milliseconds. The phase of the energy moves along with the
    sound, so the same sound is always cut at the same places.
    """
    period = POOL * HOP
    # Tapered, since another delay brings other sound into the two ends.
    # Over a whole stretch, so that silence after the end of a track moves nothing.
    along = np.arange(len(samples), dtype=np.float32) / ((STRETCH_FRAMES + 2 * MARGIN_FRAMES) * HOP)
    energy = np.square(samples * along * (1 - along))
    folded = np.pad(energy, (0, -len(energy) % period)).reshape(-1, period).sum(axis=0)
    peak = -round(np.angle(np.fft.rfft(folded)[1]) / (2 * np.pi) * period)
    lead = (HOP // 2 - peak) % period
    return np.pad(samples, (lead, -lead % HOP), "reflect"), lead


def spans_where(flags: Flags, *, bridge_s: float = 0.0, shortest_s: float = 0.0) -> list[Span]:
    """The runs of flagged frames, joined across gaps up to `bridge_s`, less those that stay short."""
    edges_s = np.flatnonzero(np.diff(flags, prepend=False, append=False)) * FRAME_S
    spans: list[Span] = []
    for start_s, end_s in edges_s.reshape(-1, 2).tolist():
        if spans and start_s - spans[-1].end_s <= bridge_s:
            start_s = spans.pop().start_s
        spans.append(Span(start_s, end_s))
    return [span for span in spans if span.length_s >= shortest_s]


def flags_within(spans: Iterable[Span], frames: int) -> Flags:
    flags = np.zeros(frames, bool)
    for span in spans:
        flags[frames_of(span)] = True
    return flags
