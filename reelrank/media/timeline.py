"""Builds a file's clock and frame index in one pass over its packets, without decoding."""

from array import array
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank.media.clock import Clock
from reelrank.media.damage import packet_check
from reelrank.media.opening import demuxer, open_video
from reelrank.media.packets import JUMP_S, STREAM_DEMUXERS, stored_packets, tick_s
from reelrank.media.source import SAME_TIME_S, Timeline
from reelrank.records import Damage, Floats

Rows: TypeAlias = NDArray[np.void]
"""One row per packet: when it is shown and decoded, where it lies, and its flags."""

LONGEST_STILL_S = 10.0
"""In an indexed file, a frame may stay this long in silence before the gap counts as a jump."""

_NAMES = "shown_s", "decoded_s", "position", "size", "key", "hidden", "overwritten"
_COLUMNS = np.dtype([(name, np.float64) for name in _NAMES])
_LOST_SHARE = 0.3
"""A gap in time is damage, and no jump, if it takes this share of the bytes that as much video would."""

_ONE_PLACE_S = 10.0
_MOST_PLACES = 5
_NEARBY_FRAMES = 100
_REORDERED_FRAMES = 16


def read_timeline(
    path: Path, picture_track: int, sound_track: int | None, first_s: float
) -> tuple[Timeline, list[Damage]]:
    """`first_s` is the timestamp of the first frame that the decoder presents."""
    listed, name = _read_rows(path, picture_track)
    if listed["overwritten"].all():  # A frame was decoded, so the header misstates the packets' form.
        listed["overwritten"] = 0
    # The video ends with the last frame that is there, whatever the index lists after it.
    stored = listed[: np.flatnonzero(listed["overwritten"] == 0)[-1] + 1]
    places = np.arange(len(stored)) - np.argmin(np.abs(stored["shown_s"] - first_s) > 1e-6)
    later_s = stored["shown_s"] - stored["shown_s"][places == 0]
    # A trim can start on a B-frame, which is stored after frames that follow it.
    stored_early = (places >= -_REORDERED_FRAMES) & (later_s > 0) & (later_s < JUMP_S)
    # Frames that lead an open group of pictures refer to one that the file does not hold.
    leading = (places <= _REORDERED_FRAMES) & (later_s < 0)
    rows = stored[((places >= 0) | stored_early) & ~leading & (stored["hidden"] == 0)]

    @cache
    def sound() -> Rows:
        return stored[:0] if sound_track is None else _read_rows(path, sound_track)[0]

    runs = _runs(rows, JUMP_S if name in STREAM_DEMUXERS else LONGEST_STILL_S, sound)
    clock = Clock.joining(
        (float(run["shown_s"][0]), _length_s(run["shown_s"]), int(run["position"].min())) for run in runs
    )
    rows = np.concatenate(runs)
    times_s = rows["shown_s"] + np.repeat([run.shift_s for run in clock.runs], list(map(len, runs)))
    keys = rows["key"] == 1
    # A trim without re-encoding can hide the only keyframe.
    keys[0] |= not keys.any()
    timeline = Timeline(
        clock=clock,
        frame_times_s=times_s,
        keyframe_times_s=times_s[keys],
        keyframe_positions=rows["position"][keys].astype(np.int64),
        spliced=_spliced(stored),
        leading_s=tuple(np.sort(later_s[leading & (later_s > -JUMP_S) & (stored["hidden"] == 0)]).tolist()),
        trimmed=bool(stored["hidden"].any()),
    )
    damage = _unreadable(rows, times_s, sound)
    if places[0] < 0 and listed["overwritten"][0]:
        damage.insert(0, Damage(0.0, 0.0, "unreadable"))
    if len(stored) < len(listed):
        lost_s = float(listed["shown_s"][len(stored) :].max() - rows["shown_s"][-1])
        damage.append(Damage(clock.duration_s, clock.duration_s + max(lost_s, 0.0), "cut off"))
    return timeline, damage


def _holes(rows: Rows, sound: Callable[[], Rows]) -> list[int]:
    """The frames after which time is missing, and the demuxer had to pass over bytes to find the next."""
    steps_s = np.diff(rows["shown_s"])
    if not len(gaps := np.flatnonzero(steps_s > JUMP_S)):
        return []
    stored = np.sort(rows, order="position")
    passed = np.diff(stored["position"]) - stored["size"][:-1]
    near = [slice(max(gap - _REORDERED_FRAMES, 0), gap + _REORDERED_FRAMES) for gap in gaps]
    usual = np.delete(passed, np.r_[*near].clip(max=len(passed) - 1)).max(initial=0)
    frames_lost = steps_s[gaps] / max(np.median(steps_s), SAME_TIME_S)
    least = np.maximum(_LOST_SHARE * frames_lost * rows["size"].mean(), 2 * usual)
    return [
        gap
        for gap, window, bytes_lost in zip(gaps.tolist(), near, least, strict=True)
        if passed[window].max() > bytes_lost and not _plays_through(sound(), rows, gap)
    ]


def _unreadable(rows: Rows, times_s: Floats, sound: Callable[[], Rows]) -> list[Damage]:
    spans_s = [(time_s, time_s) for time_s in times_s[rows["overwritten"] == 1].tolist()]
    spans_s += [(times_s[hole], times_s[hole + 1]) for hole in _holes(rows, sound)]
    if not spans_s:
        return []
    starts_s, ends_s = np.array(sorted(spans_s)).T
    # Only the widest stretches of good video part one place from the next, so that the list stays short.
    good_s = starts_s[1:] - ends_s[:-1]
    parting = np.sort([at for at in np.argsort(-good_s)[: _MOST_PLACES - 1] if good_s[at] > _ONE_PLACE_S])
    firsts, lasts = [0, *(parting + 1)], [*parting, -1]
    return [
        Damage(float(starts_s[first]), float(ends_s[last]), "unreadable")
        for first, last in zip(firsts, lasts, strict=True)
    ]


def _read_rows(path: Path, track: int) -> tuple[Rows, str]:
    values = array("d")
    with open_video(path) as container:
        stream = container.streams[track]
        tick, overwritten = tick_s(stream), packet_check(stream)
        for packet, ticks, position in stored_packets(container, stream):
            times_s = ticks * tick, (ticks if packet.dts is None else packet.dts) * tick
            values.extend(
                (*times_s, position, packet.size, packet.is_keyframe, packet.is_discard, overwritten(packet))
            )
        return np.frombuffer(values, _COLUMNS), demuxer(container)


def _runs(rows: Rows, longest_gap_s: float, sound: Callable[[], Rows]) -> list[Rows]:
    """Splits the frames where their timestamps jump, and sorts each part into the order of display."""
    runs: list[Rows] = []
    for rising in np.split(rows, np.flatnonzero(np.diff(rows["decoded_s"]) < -JUMP_S) + 1):
        shown = rising[np.argsort(rising["shown_s"])]
        gaps = np.flatnonzero(np.diff(shown["shown_s"]) > longest_gap_s)
        runs += np.split(shown, [gap + 1 for gap in gaps if not _plays_through(sound(), shown, int(gap))])
    # A frame that stands alone has a damaged timestamp.
    return [run for run in runs if len(run) > 1] or runs[:1]


def _plays_through(sound: Rows, frames: Rows, gap: int) -> bool:
    """Whether sound fills the gap after a frame. The picture then stands still, and time does not jump."""
    # Only sound stored nearby counts: elsewhere, another run may use the same timestamps.
    nearby = frames["position"][max(gap - _NEARBY_FRAMES, 0) : gap + _NEARBY_FRAMES]
    sound_s = sound["shown_s"][(sound["position"] >= nearby.min()) & (sound["position"] <= nearby.max())]
    start_s, end_s = frames["shown_s"][gap : gap + 2]
    return bool(np.diff([start_s, *sound_s[(sound_s > start_s) & (sound_s < end_s)], end_s]).max() <= JUMP_S)


def _spliced(rows: Rows) -> bool:
    """Whether hidden frames lie anywhere but at the two ends, where they only trim."""
    shown = np.flatnonzero(rows["hidden"] == 0)
    return bool(rows["hidden"][shown[0] + _REORDERED_FRAMES : max(shown[-1] - _REORDERED_FRAMES, 0)].any())


def _length_s(stamps_s: Floats) -> float:
    """From the first frame to the end of the last, which is taken to last as long as most."""
    last_frame_s = float(np.median(np.diff(stamps_s))) if len(stamps_s) > 1 else 0.0
    return float(stamps_s[-1] - stamps_s[0]) + last_frame_s
