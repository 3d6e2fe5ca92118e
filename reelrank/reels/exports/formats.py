"""Which list a file's extension stands for."""

from reelrank.errors import BadInput
from reelrank.reels.exports import chapters, tables
from reelrank.reels.exports.originals import Located
from reelrank.reels.reel import Reel

_TABLES = {".csv": tables.as_csv, ".json": tables.as_json}
CHAPTERS = {".txt": chapters.as_youtube, ".ffmeta": chapters.as_ffmetadata, ".vtt": chapters.as_webvtt}
_EDIT_LISTS = {".otio": "as_otio", ".edl": "as_edl", ".xml": "as_final_cut"}
LISTS = (*_TABLES, *CHAPTERS, *_EDIT_LISTS)


def export(reel: Reel, extension: str, *, uncut: bool = False, located: Located | None = None) -> bytes:
    """The reel as a file with one of the extensions in `LISTS`. `uncut` is as in `chapters_of`.

    `located` gives, for the path of each original here, its path or its bare name where the list will be
    read. No other is then written, in the list or in an error.
    """
    located = located or str
    if extension in _TABLES:
        return _TABLES[extension](reel, located)
    if extension in CHAPTERS:
        return CHAPTERS[extension](chapters.chapters_of(reel, uncut=uncut))
    if extension not in _EDIT_LISTS:
        raise BadInput(f"A list's extension must be one of {', '.join(LISTS)}, not {extension!r}.")
    from reelrank.reels.exports import edit_lists  # it loads the decoder, to read embedded timecode

    return bytes(getattr(edit_lists, _EDIT_LISTS[extension])(reel, located))
