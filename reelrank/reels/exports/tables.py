"""A reel's clips as CSV or JSON."""

import json
from typing import Any

from reelrank.reels.reel import Reel
from reelrank.spreadsheets import csv_file


def as_csv(reel: Reel) -> bytes:
    rows = _rows(reel)
    return csv_file([list(rows[0]), *(row.values() for row in rows)])


def as_json(reel: Reel) -> bytes:
    whole = {"title": reel.title, "length_s": round(reel.length_s, 6), "clips": _rows(reel)}
    return json.dumps(whole, indent=2, allow_nan=False).encode() + b"\n"


def _rows(reel: Reel) -> list[dict[str, Any]]:
    rows = []
    for at, (clip, title, place) in enumerate(zip(reel.clips, reel.titles, reel.places, strict=True)):
        span = clip.shown
        rows.append(
            {
                "number": at + 1,
                "title": title,
                "file": str(clip.source.path),
                "start_s": round(span.start_s, 6),
                "end_s": round(span.end_s, 6),
                "reel_start_s": round(place.start_s, 6),
                "reel_end_s": round(place.end_s, 6),
                "score": round(reel.scores[at], 4) if reel.scores else None,
            }
        )
    return rows
