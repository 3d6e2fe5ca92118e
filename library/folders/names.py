"""What a name says of a file in a folder, so that fifty thousand photographs need not be opened."""

from pathlib import PurePath

from reelrank.media.sidecars import is_sidecar


def _endings(text: str) -> frozenset[str]:
    return frozenset(f".{each}" for each in text.split())


_VIDEO = _endings(
    "mp4 m4v mov mkv webm avi ts mts m2ts m2t mpg mpeg vob flv wmv asf mxf ogv dv wtv 3gp mod tod"
)
_OTHER = _endings(
    "jpg jpeg png gif webp heic heif avif tif tiff bmp psd svg dng raw arw cr2 cr3 nef orf raf rw2 gpr "
    "mp3 m4a aac wav flac aif aiff opus wma ac3 txt srt vtt ass sub nfo xml xmp json csv log html pdf "
    "doc docx xls xlsx ppt pptx zip rar 7z gz tar iso dmg exe db ini bup ifo m3u m3u8 prproj drp"
)
_UNDER_WAY = _endings("part partial crdownload download filepart tmp !qb")
_SMALLEST_BYTES = 10**6


def is_passed_over(path: PurePath) -> bool:
    """A preview, or a download that will get its name when it is whole. Either may well decode."""
    return is_sidecar(path) or path.suffix.lower() in _UNDER_WAY


def may_be_video(name: str, size: int = _SMALLEST_BYTES) -> bool:
    """A file with an unknown ending is judged by its content, unless it is tiny."""
    ending = name[name.rfind(".") :].lower()
    return ending in _VIDEO or (ending not in _OTHER and size >= _SMALLEST_BYTES)
