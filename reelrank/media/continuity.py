"""Tells from two files' headers whether a camera went from one to the other without stopping."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import av

from reelrank.errors import UnusableVideo
from reelrank.media.opening import demuxer, open_video
from reelrank.media.packets import JUMP_S, STREAM_DEMUXERS, tick_s
from reelrank.media.tracks import moving_pictures

_WALL_CLOCK_S = 2.0
"""Cameras note the time of day to the second, at each end."""


class _Header(NamedTuple):
    form: tuple[object, ...]
    length_s: float
    timestamp_s: float | None
    """Of its first frame, in the formats whose timestamps run on from file to file."""

    created_s: float | None


def continues(earlier: Path, later: Path) -> bool:
    """False for a file that cannot be read. Timecode is no evidence: it may run on after a pause."""
    try:
        one, other = _header(earlier), _header(later)
    except UnusableVideo:
        return False
    if one is None or other is None or one.form != other.form:
        return False
    if one.timestamp_s is not None and other.timestamp_s is not None:
        apart_s = other.timestamp_s - one.timestamp_s
        return apart_s > 0 and abs(apart_s - one.length_s) < JUMP_S / 2
    if one.created_s is None or other.created_s is None:
        return False
    # Some cameras note when a file was begun, and some when it was closed. The second reading is only
    # asked of a file that follows a longer one, as a last chapter does.
    apart_s = other.created_s - one.created_s
    lengths_s = one.length_s, min(one.length_s, other.length_s)
    return apart_s > 0 and any(abs(apart_s - length_s) <= _WALL_CLOCK_S for length_s in lengths_s)


def _header(path: Path) -> _Header | None:
    with open_video(path) as container:
        picture = next(iter(moving_pictures(container)), None)
        if picture is None or not picture.codec_context:
            return None
        sounds = [each.codec_context.name for each in container.streams.audio if each.codec_context]
        form = demuxer(container), picture.codec_context.name, picture.width, picture.height, *sounds
        length_s = (picture.duration or 0) * tick_s(picture) or (container.duration or 0) / av.time_base
        timestamp_s = created_s = None
        if demuxer(container) in STREAM_DEMUXERS and picture.start_time is not None:
            timestamp_s = picture.start_time * tick_s(picture)
        with suppress(KeyError, ValueError):
            created_s = (
                datetime.fromisoformat(container.metadata["creation_time"]).replace(tzinfo=UTC).timestamp()
            )
        return _Header(form, length_s, timestamp_s, created_s)
