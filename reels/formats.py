"""What a reel can be downloaded as."""

from typing import NamedTuple

FILM, CLIPS, UNCUT = "mp4", "zip", "uncut"
VIDEO, EDITS, LISTS = "Video", "For an editing program", "Lists and chapters"


class Format(NamedTuple):
    label: str
    extension: str
    media_type: str
    group: str

    @property
    def job(self) -> str:
        return "render" if self.group == VIDEO else "export"


_TEXT = "text/plain; charset=utf-8"
FORMATS = {
    FILM: Format("MP4", ".mp4", "video/mp4", VIDEO),
    CLIPS: Format("Separate clips (zip)", ".zip", "application/zip", VIDEO),
    "otio": Format("OpenTimelineIO", ".otio", "application/json", EDITS),
    "edl": Format("EDL", ".edl", _TEXT, EDITS),
    "xml": Format("Final Cut XML", ".xml", "application/xml", EDITS),
    "csv": Format("CSV", ".csv", "text/csv; charset=utf-8", LISTS),
    "json": Format("JSON", ".json", "application/json", LISTS),
    "txt": Format("YouTube chapters", ".txt", _TEXT, LISTS),
    "vtt": Format("WebVTT chapters", ".vtt", "text/vtt; charset=utf-8", LISTS),
    "ffmeta": Format("FFmetadata chapters", ".ffmeta", _TEXT, LISTS),
    UNCUT: Format("YouTube chapters for the uncut match", ".txt", _TEXT, LISTS),
}
