"""A reel's clips as CSV or JSON."""

import json
from typing import Any

from reelrank.reels.exports.originals import Located
from reelrank.reels.reel import Reel
from reelrank.spreadsheets import csv_file


def as_csv(reel: Reel, located: Located) -> bytes:
    rows = _rows(reel, located)
    return csv_file([list(rows[0]), *(row.values() for row in rows)])


def as_json(reel: Reel, located: Located) -> bytes:
    whole = {"title": reel.title, "length_s": round(reel.length_s, 6), "clips": _rows(reel, located)}
    return json.dumps(whole, indent=2, allow_nan=False).encode() + b"\n"


def _rows(reel: Reel, located: Located) -> list[dict[str, Any]]:
    """A clip that runs from one file of its video into the next has a row for each, under one number."""
    rows = []
    for at, (clip, title, place) in enumerate(zip(reel.clips, reel.titles, reel.places, strict=True)):
        starts_s = {source: start_s for start_s, source in clip.source.files}
        for part in clip.by_file:
            span, shift_s = part.shown, starts_s[part.source] + place.start_s - clip.shown.start_s
            rows.append(
                {
                    "number": at + 1,
                    "title": title,
                    "file": located(part.source.path),
                    "start_s": round(span.start_s, 6),
                    "end_s": round(span.end_s, 6),
                    "reel_start_s": abs(round(span.start_s + shift_s, 6)),
                    "reel_end_s": round(span.end_s + shift_s, 6),
                    "score": round(reel.scores[at], 4) if reel.scores else None,
                    **(reel.details[at] if reel.details else {}),
                }
            )
    return rows
