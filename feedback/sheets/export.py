"""One file of labels, for the page and the command alike."""

from collections.abc import Sequence

from accounts.models import User
from feedback.sheets.rounds import rounds_table
from library.models import Video
from ranking.blind import unfinished_ids
from ranking.sheets.export import labels_table
from ranking.sheets.writing import Table, as_csv, as_xlsx, as_zip
from reelrank.errors import BadInput

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def tables(
    reader: User | None, chosen: Sequence[Video], *, features: bool, rounds: bool, pseudonyms: bool
) -> list[Table]:
    """Of all videos, if none is chosen. Without a reader, as on the command line, nothing is kept back."""
    videos = Video.objects.filter(pk__in=[each.pk for each in chosen]) if chosen else Video.objects.all()
    blind = unfinished_ids(reader) if reader else frozenset()
    labels = labels_table(
        videos, reader, blind, features=features, pseudonyms=pseudonyms or features or rounds
    )
    return [labels, rounds_table(videos.exclude(pk__in=blind), features=features)] if rounds else [labels]


def packed(found: Sequence[Table], ending: str) -> bytes:
    if ending == "csv" and found[1:]:
        raise BadInput("Rounds are a second table, which one CSV file cannot hold. Use .xlsx or .zip.")
    return as_csv(found[0]) if ending == "csv" else as_xlsx(found) if ending == "xlsx" else as_zip(found)
