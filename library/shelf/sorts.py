"""The orders that the library is shown in."""

from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from library.models import Video
from library.shelf import names


class Sort(NamedTuple):
    label: str
    column: str
    descending: bool
    key: Callable[[Any], Any] = lambda value: value


SORTS = {
    "added": Sort("Added last", "created", True),
    "-added": Sort("Added first", "created", False),
    "date": Sort("Played last", "played_on", True),
    "-date": Sort("Played first", "played_on", False),
    "title": Sort("Title, A to Z", "title", False, names.alphabetical),
    "-title": Sort("Title, Z to A", "title", True, names.alphabetical),
    "length": Sort("Longest", "analysis__duration_s", True),
    "-length": Sort("Shortest", "analysis__duration_s", False),
}


def in_order(videos: QuerySet[Video], sort: Sort) -> list[UUID]:
    """Those that lack the value come last. Databases differ on that, and on the alphabet."""
    rows = list(videos.order_by("-created").values_list("id", sort.column))
    valued = [row for row in rows if row[1] is not None]
    valued.sort(key=lambda row: sort.key(row[1]), reverse=sort.descending)
    return [video_id for video_id, _ in valued] + [video_id for video_id, value in rows if value is None]
