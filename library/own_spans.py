"""Spans that an import brings as a video's segments, in place of those that the analysis would find."""

import math
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts.models import User
from library import intake
from library.access import manages
from library.models import Analysis, Segmentation, Video
from library.models.analyses import Detection
from reelrank.given_spans import GivenSpans, checked_spans


def check_spans(spans_s: GivenSpans, duration_s: float) -> list[list[float]]:
    """The spans as they are stored. Raises `BadInput`: a `BadSpan`, with its `row`, if one is at fault."""
    return [[span.start_s, round(span.end_s, 3)] for span in checked_spans(spans_s, duration_s)]


def spans_of(video: Video) -> list[list[float]] | None:
    """What the video's next analysis measures. None if it finds the segments itself."""
    return video.segmentations.order_by("-id").values_list("spans_s", flat=True).first()


@transaction.atomic
def set_spans(user: User, client_id: UUID, video: Video, spans_s: GivenSpans | None) -> None:
    """Make these the video's segments, or with None have them detected again, and queue the analysis."""
    if not manages(user, video.collection):
        raise PermissionDenied("Only the owner of this video's collection, or an admin, sets its segments.")
    analysis = Analysis.objects.filter(video=video).first()
    wanted = None if spans_s is None else check_spans(spans_s, analysis.duration_s if analysis else math.inf)
    on_its_way = video.jobs.exists()
    columns = {"video": video, "spans_s": wanted}
    _, is_new = Segmentation.objects.get_or_create(columns, user=user, client_id=client_id)
    if is_new and (on_its_way or not analysis or _measured(analysis) != wanted):
        intake.analyse_again(video)


def _measured(analysis: Analysis) -> list[list[float]] | None:
    return list(map(list, Detection.of(analysis).spans_s)) if analysis.imported else None
