"""A reel as an edit of the original files: OpenTimelineIO, CMX 3600 and Final Cut Pro 7 XML."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from reelrank.errors import BadInput
from reelrank.reels.exports.file_time import FileTime
from reelrank.reels.exports.originals import Located, Original
from reelrank.reels.reel import Reel, one_line

_MOST_EVENTS = 999
_DAY_S = 24 * 3600
_EVENT = re.compile(r"^(\d{3}  \w+ +)V    (?= C )", re.MULTILINE)


class _Event(NamedTuple):
    file: FileTime
    frames: range
    title: str


def as_otio(reel: Reel, located: Located) -> bytes:
    return _written(_timeline(reel, _events(reel, located)), "otio_json").encode()


def as_final_cut(reel: Reel, located: Located) -> bytes:
    events = _events(reel, located)
    _need_timecode(events, "Final Cut XML")
    timeline = _timeline(reel, events)
    # Without these, an editor guesses the picture's size and miscounts drop-frame timecode.
    timeline.metadata["fcp_xml"] = {"media": {"video": {"format": _picture(events[0].file)}}}
    for track in timeline.tracks:
        for item, (file, _, _) in zip(track, events, strict=True):
            if isinstance(item, otio.schema.Clip):
                sound = {"audio": {"samplecharacteristics": {"depth": "16"}}} if file.source.has_sound else {}
                item.media_reference.metadata["fcp_xml"] = {
                    "timecode": {"displayformat": "DF" if file.drop_frame else "NDF"},
                    "media": {"video": _picture(file), **sound},
                }
    return _written(timeline, "fcp_xml").encode()


def as_edl(reel: Reel, located: Located) -> bytes:
    events = _events(reel, located)
    _need_timecode(events, "An EDL")
    lead = events[0].file
    if odd := next((each.file for each in events if _counting(each.file) != _counting(lead)), None):
        raise BadInput(
            f"An EDL counts frames in one way, but {lead.name} is {_counting(lead)} and {odd.name} is "
            f"{_counting(odd)}. Write .xml or .otio instead."
        )
    if len(events) > _MOST_EVENTS:
        raise BadInput(f"An EDL holds {_MOST_EVENTS} clips, not {len(events)}. Write .xml or .otio instead.")

    # The adapter drops frame numbers whenever the rate allows. At the whole rate it only counts.
    rate = float(lead.rate if lead.drop_frame else round(lead.rate))
    track = otio.schema.Track()
    tapes: dict[Path, str] = {}
    for file, frames, title in events:
        if frames.stop >= round(_DAY_S * rate) - 3 * lead.drop_frame * round(rate / 30):
            raise BadInput(f"The timecode of {file.name} passes midnight. Write .xml or .otio instead.")
        # Editors find an event's file by the clip's name.
        clip = otio.schema.Clip(file.name, _reference(file, rate), _range(frames, rate))
        tape = tapes.setdefault(file.source.path, f"TAPE{len(tapes) + 1:03}")
        clip.metadata["cmx_3600"] = {"reel": tape, "comments": [f"COMMENT: {title}"]}
        track.append(clip)
    text = _written(otio.schema.Timeline("", [track]), "cmx_3600", rate=rate)

    # The adapter writes neither the counting mode nor any channel of sound.
    channels = iter("AA/V " if each.file.source.has_sound else "V    " for each in events)
    head = f"TITLE: {_name(reel)[:70]}\nFCM: {'' if lead.drop_frame else 'NON-'}DROP FRAME\n\n"
    return (head + _EVENT.sub(lambda found: found[1] + next(channels), text)).encode()


def _events(reel: Reel, located: Located) -> list[_Event]:
    parts = [
        (part, title) for clip, title in zip(reel.clips, reel.titles, strict=True) for part in clip.by_file
    ]
    sources = {part.source for part, _ in parts}
    files = {source: FileTime.of(source, Original(located(source.path))) for source in sources}
    return [
        _Event(files[part.source], frames, title)
        for part, title in parts
        for frames in files[part.source].pieces(part)
    ]


def _timeline(reel: Reel, events: list[_Event]) -> Any:
    kinds = otio.schema.TrackKind
    picture, sound = (
        otio.schema.Track("Picture", kind=kinds.Video),
        otio.schema.Track("Sound", kind=kinds.Audio),
    )
    for number, (file, frames, title) in enumerate(events, 1):
        span = _range(frames, file.rate)
        for track in (picture, sound):
            if track is sound and not file.source.has_sound:
                track.append(otio.schema.Gap(duration=span.duration))
                continue
            # The XML adapter would write equal clips as one.
            own = {"reelrank": {"number": number, "track": track.name}}
            track.append(otio.schema.Clip(title, _reference(file, file.rate), span, own))
    start = RationalTime(0, float(max(each.file.rate for each in events)))
    tracks = [picture, sound] if sound.find_clips() else [picture]
    return otio.schema.Timeline(_name(reel), tracks, start)


def _need_timecode(events: list[_Event], what: str) -> None:
    for file, _, _ in events:
        if not RationalTime.is_smpte_timecode_rate(float(file.rate)):
            raise BadInput(
                f"{what} has no timecode for the {float(file.rate):.5g} frames a second of {file.name}. "
                "Write .otio instead."
            )


def _counting(file: FileTime) -> str:
    return f"{float(file.rate):.5g} fps{' drop-frame' * file.drop_frame}"


def _picture(file: FileTime) -> dict[str, Any]:
    return {"samplecharacteristics": {"width": str(file.source.width), "height": str(file.source.height)}}


def _reference(file: FileTime, rate: Fraction | float) -> Any:
    reference = otio.schema.ExternalReference(file.original.url, _range(file.available, rate))
    reference.name = file.name
    return reference


def _range(frames: range, rate: Fraction | float) -> Any:
    return TimeRange(RationalTime(frames.start, float(rate)), RationalTime(len(frames), float(rate)))


def _name(reel: Reel) -> str:
    return one_line(reel.title) or "Reel"


def _written(timeline: Any, adapter: str, **options: float) -> str:
    return str(otio.adapters.write_to_string(timeline, adapter, **options))
