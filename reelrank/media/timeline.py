"""Builds a file's clock and frame index in one pass over its packets, without decoding."""

from array import array
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reelrank.media.clock import Clock
from reelrank.media.opening import demuxer, open_video
from reelrank.media.packets import JUMP_S, STREAM_DEMUXERS, stored_packets, tick_s
from reelrank.media.source import Timeline
from reelrank.records import Floats

LONGEST_STILL_S = 10.0
"""In an indexed file, a frame may stay this long in silence before the gap counts as a jump."""

_NEARBY = 100
"""Frames either side of a gap, among which its sound is stored."""

_ROW = np.dtype([(name, np.int64) for name in ("ticks", "order", "position", "bytes", "key", "hidden")])


def read_timeline(path: Path, picture_track: int, sound_track: int | None, first_ticks: int) -> Timeline:
    """`first_ticks` is the timestamp of the first frame that the decoder presents."""
    rows, tick, name = _read_rows(path, picture_track)
    first = int(np.argmax(rows["ticks"] == first_ticks))
    spliced = _spliced(rows)
    rows = rows[first:][rows["hidden"][first:] == 0]

    longest_gap_s = JUMP_S if name in STREAM_DEMUXERS else LONGEST_STILL_S
    runs = np.split(rows, _jumps(path, sound_track, rows["order"] * tick, rows["position"], longest_gap_s))
    # Frames that lead an open group of pictures refer to one that the file does not hold.
    runs[0] = runs[0][runs[0]["ticks"] >= runs[0]["ticks"][0]]
    positions = [int(run["position"][0]) for run in runs]
    runs = [np.sort(run, order="ticks") for run in runs]
    stamps_s = [run["ticks"] * tick for run in runs]
    clock = Clock.joining(
        (float(stamps[0]), _length_s(stamps), position)
        for stamps, position in zip(stamps_s, positions, strict=True)
    )

    times_s = np.concatenate([stamps + run.shift_s for stamps, run in zip(stamps_s, clock.runs, strict=True)])
    rows = np.concatenate(runs)
    keys = rows["key"] == 1
    return Timeline(clock, times_s, rows["bytes"].copy(), times_s[keys], rows["position"][keys], spliced)


def _read_rows(path: Path, track: int) -> tuple[NDArray[np.void], float, str]:
    values = array("q")
    with open_video(path) as container:
        stream = container.streams[track]
        for packet, ticks, position in stored_packets(container, stream):
            order = ticks if packet.dts is None else packet.dts
            values.extend((ticks, order, position, packet.size, packet.is_keyframe, packet.is_discard))
        return np.frombuffer(values, _ROW), tick_s(stream), demuxer(container)


def _spliced(rows: NDArray[np.void]) -> bool:
    """Whether hidden frames lie anywhere but at the two ends, where they only trim."""
    shown = np.flatnonzero(rows["hidden"] == 0)
    hidden = np.flatnonzero(rows["hidden"])
    reordering = 16
    return bool(((hidden > shown[0] + reordering) & (hidden < shown[-1] - reordering)).any())


def _jumps(
    path: Path, sound_track: int | None, order_s: Floats, positions: NDArray[np.int64], longest_gap_s: float
) -> list[int]:
    """The rows that open a new run. A gap in the picture is no jump while the sound plays through it."""
    steps_s = np.diff(order_s)
    jumps = np.flatnonzero((steps_s < -JUMP_S) | (steps_s > longest_gap_s))
    if sound_track is None or not (steps_s[jumps] > 0).any():
        return [int(row) + 1 for row in jumps]

    sound, tick, _ = _read_rows(path, sound_track)
    sound_s = sound["ticks"] * tick

    def sound_plays_through(row: int) -> bool:
        # Only sound stored nearby counts: elsewhere, another run may use the same timestamps.
        first, last = positions[max(row - _NEARBY, 0)], positions[min(row + _NEARBY, len(positions) - 1)]
        nearby_s = sound_s[(sound["position"] >= first) & (sound["position"] <= last)]
        within_s = nearby_s[(nearby_s > order_s[row]) & (nearby_s < order_s[row + 1])]
        silences_s = np.diff(np.concatenate([order_s[row : row + 1], within_s, order_s[row + 1 : row + 2]]))
        return bool(0 < silences_s.max() <= JUMP_S)

    return [int(row) + 1 for row in jumps if not sound_plays_through(int(row))]


def _length_s(stamps_s: Floats) -> float:
    """From the first frame to the end of the last, which is taken to last as long as most."""
    last_frame_s = float(np.median(np.diff(stamps_s))) if len(stamps_s) > 1 else 0.0
    return float(stamps_s[-1] - stamps_s[0]) + last_frame_s
