"""Chapter lists: for a YouTube description, for ffmpeg, and for a web player."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from reelrank.errors import BadInput
from reelrank.records import Span
from reelrank.reels.reel import Reel
from reelrank.timecode import timecode

_YOUTUBE_SHORTEST_S = 10


class Chapter(NamedTuple):
    span: Span
    title: str


def chapters_of(reel: Reel, *, uncut: bool = False) -> list[Chapter]:
    """A chapter for each clip, in the reel's time. With `uncut`, in the time of its one video."""
    if not uncut:
        return list(map(Chapter, reel.places, reel.titles))
    if len({clip.source.paths for clip in reel.clips}) > 1:
        raise BadInput("Chapters of the uncut video can be made for one video at a time.")
    marks = sorted(zip((clip.shown.start_s for clip in reel.clips), reel.titles, strict=True))
    if marks[0][0] > 0:
        marks.insert(0, (0.0, "Start"))
    ends_s = [*(start_s for start_s, _ in marks[1:]), reel.clips[0].source.duration_s]
    return [
        Chapter(Span(start_s, end_s), title) for (start_s, title), end_s in zip(marks, ends_s, strict=True)
    ]


def as_youtube(chapters: Sequence[Chapter]) -> bytes:
    """YouTube ignores a list with a chapter under ten seconds, so such a one shares its neighbour's line."""
    lines: list[tuple[int, list[str]]] = []
    end_s = int(chapters[-1].span.end_s)
    for span, title in chapters:
        start_s = round(span.start_s)
        if not lines or min(start_s - lines[-1][0], end_s - start_s) >= _YOUTUBE_SHORTEST_S:
            lines.append((start_s, []))
        lines[-1][1].append(title)
    return "".join(f"{timecode(start_s)} {', '.join(titles)}\n" for start_s, titles in lines).encode()


def as_ffmetadata(chapters: Sequence[Chapter]) -> bytes:
    lines = [";FFMETADATA1"]
    for span, title in chapters:
        # ffmpeg takes a backslash at the end of a line to escape the line break, even an escaped one.
        escaped = re.sub(r"[=;#\\]", r"\\\g<0>", title) + " " * title.endswith("\\")
        times = f"START={round(span.start_s * 1000)}", f"END={round(span.end_s * 1000)}"
        lines += ["[CHAPTER]", "TIMEBASE=1/1000", *times, f"title={escaped}"]
    return "\n".join([*lines, ""]).encode()


def as_webvtt(chapters: Sequence[Chapter]) -> bytes:
    cues = (
        f"{number}\n{_stamp(span.start_s)} --> {_stamp(span.end_s)}\n{html.escape(title, quote=False)}\n"
        for number, (span, title) in enumerate(chapters, 1)
    )
    return "\n".join(["WEBVTT\n", *cues]).encode()


def _stamp(time_s: float) -> str:
    minutes, ms = divmod(round(time_s * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{ms / 1000:06.3f}"
