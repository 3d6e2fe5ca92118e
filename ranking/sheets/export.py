"""The labels that stand, as a table."""

import math
from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet

from accounts.models import User, pseudonym
from library.models import Video
from ranking.labels import standing
from ranking.models import Label
from ranking.sheets.names import Raters
from ranking.sheets.segments import Segments, Times, to_the_millisecond
from ranking.sheets.writing import Table, Value
from reelrank.models.measures import Measured, table_of
from reelrank.records import EXTRAS, FEATURES, Floats

PLACE_COLUMNS = ("video_id", "title", "start_s", "end_s")
FEATURE_COLUMNS = (*FEATURES, *EXTRAS)


def labels_table(
    videos: QuerySet[Video], reader: User | None, blind: Collection[UUID], *, features: bool, pseudonyms: bool
) -> Table:
    """Of the videos in `blind`, it holds only the reader's own labels."""
    said, names = standing(Label.objects.filter(video__in=videos)), Raters().names
    if pseudonyms:
        names = {rater: pseudonym(rater) for rater in names}
    rows: list[list[Value]] = []
    for video in videos.filter(pk__in=said).select_related("analysis").order_by("created", "id").iterator(20):
        segments, measured = Segments.of(video), features_of(video) if features else {}
        words = [
            (place, names[rater], word)
            for (rater, place), word in segments.words(said[video.id]).items()
            if video.id not in blind or (reader and rater == reader.pk)
        ]
        # By the name shown: the order of accounts would give pseudonyms away.
        for place, name, word in sorted(words, key=lambda each: each[:2]):
            label = [name, word.score, word.label or None, place in segments.used]
            values = measured.get(place, [None] * len(FEATURE_COLUMNS)) if features else []
            rows.append([str(video.id), video.title, *place, *label, *values])
    columns = (*PLACE_COLUMNS, "rater", "score", "label", "in_use", *FEATURE_COLUMNS * features)
    return Table("Labels", columns, rows)


def features_of(video: Video) -> dict[Times, list[float | None]]:
    """Of the segments that are kept."""
    if not hasattr(video, "analysis"):
        return {}
    return features_by_span(video.analysis.spans_s[video.analysis.kept], video.analysis.measures)


def features_by_span(spans_s: Floats, measured: Measured) -> dict[Times, list[float | None]]:
    return {
        to_the_millisecond(*span): [None if math.isnan(value) else float(f"{value:.6g}") for value in own]
        for span, own in zip(spans_s.tolist(), table_of(measured).tolist(), strict=True)
    }
