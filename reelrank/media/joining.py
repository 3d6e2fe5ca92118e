"""Lays the files of one recording end to end, on one clock."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from reelrank.errors import UnusableVideo, file_name
from reelrank.media.chapters import skips_chapters
from reelrank.media.clock import Clock
from reelrank.media.packets import JUMP_S
from reelrank.media.source import SAME_TIME_S, Placed, Source, Timeline
from reelrank.records import Damage


def joined(sources: Sequence[Source]) -> Source:
    """Raises `UnusableVideo` unless one decoder can play them all."""
    first = sources[0]
    heard = next((each for each in sources if each.has_sound), first)
    files = [Placed(0.0, first)]
    for source in sources[1:]:
        _check_alike(source, first, heard)
        files.append(Placed(files[-1].end_s + _lost_s(files[-1].source, source), source))

    return replace(
        first,
        sound_track=heard.sound_track,
        timeline=_timeline(files),
        picture_plays=all(
            each.picture_plays and each.coding.picture_header == first.coding.picture_header
            for each in sources
        ),
        media_type=None,
        light=max((each.light for each in sources if each.light), default=None),
        damage=_damage(files),
        chapters=tuple(files),
    )


def _check_alike(source: Source, first: Source, heard: Source) -> None:
    differences = {
        "picture codec": source.coding.picture != first.coding.picture,
        "rotation": (source.quarter_turns, source.mirrored) != (first.quarter_turns, first.mirrored),
        "shape": abs(source.width * first.height / (source.height * first.width) - 1) > 0.02,
        "sound codec": source.has_sound and source.coding.sound != heard.coding.sound,
        "container": _states_lengths(source) != _states_lengths(first),
    }
    if cause := next((name for name, differs in differences.items() if differs), None):
        raise UnusableVideo(
            f"{file_name(Path(source.path.name))} is not of the same recording as the files before it: "
            f"its {cause} differs."
        )


def _states_lengths(source: Source) -> bool:
    """H.264 and HEVC part their units by lengths in MP4 and MKV, and by start codes elsewhere."""
    return source.coding.picture_header.startswith(b"\x01")


def _lost_s(earlier: Source, later: Source) -> float:
    """Where timestamps run on, a file may open with frames that need the one before. They keep their time."""
    last = earlier.clock.runs[-1]
    gap_s = later.clock.runs[0].timestamp_s - last.timestamp_s - last.length_s
    return gap_s if 0 < gap_s < JUMP_S else 0.0


def _timeline(files: Sequence[Placed]) -> Timeline:
    """Positions and timestamps stay those of each file."""
    runs = (replace(run, start_s=at_s + run.start_s) for at_s, source in files for run in source.clock.runs)
    own = [(at_s, source.timeline) for at_s, source in files]
    bridging_s = [
        [
            time_s
            for lead_s in later.source.timeline.leading_s
            if (time_s := later.start_s + lead_s) > earlier.end_s - SAME_TIME_S
        ]
        for earlier, later in pairwise(files)
    ]
    # Where a trim hides a file's only keyframe, decoding must come through from the file before.
    keyed = [
        (at_s, each) for at_s, each in own if not (at_s and each.trimmed and len(each.keyframe_times_s) == 1)
    ]
    return Timeline(
        clock=Clock(tuple(runs)),
        frame_times_s=np.sort(
            np.concatenate([*(at_s + each.frame_times_s for at_s, each in own), *bridging_s])
        ),
        keyframe_times_s=np.concatenate([at_s + each.keyframe_times_s for at_s, each in keyed]),
        keyframe_positions=np.concatenate([each.keyframe_positions for _, each in keyed]),
        spliced=any(each.spliced or each.trimmed for _, each in own),
    )


def _damage(files: Sequence[Placed]) -> tuple[Damage, ...]:
    found: list[Damage] = []
    for place, (at_s, source) in enumerate(files):
        if place and skips_chapters(files[place - 1].source.path, source.path):
            found.append(Damage(at_s, at_s, "missing chapter"))
        for each in source.damage:
            if each.kind == "cut off" and place < len(files) - 1:
                found.append(Damage(at_s + each.start_s, at_s + each.start_s, "unreadable"))
            else:
                found.append(Damage(at_s + each.start_s, at_s + each.end_s, each.kind))
    return tuple(found)
