"""The thumbnails and the observations, behind the access rule."""

from collections.abc import Callable
from pathlib import Path
from uuid import UUID

from django.http import Http404, HttpResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from accounts.roles import SignedInRequest
from library import observations
from library.access import video_to_see
from library.models import Analysis
from library.player import analysis_of


@require_safe
def picture(request: SignedInRequest, video_id: UUID, analysis_id: UUID, name: str) -> HttpResponse:
    folder = _folder(request, video_id, analysis_id)
    return lasting((folder / f"{name}.jpg").read_bytes, "image/jpeg")


@require_safe
@gzip_page
def events(request: SignedInRequest, video_id: UUID, analysis_id: UUID) -> HttpResponse:
    folder = _folder(request, video_id, analysis_id)
    return lasting(lambda: observations.events_json(folder), "application/json")


@require_safe
@gzip_page
def tracks(request: SignedInRequest, video_id: UUID, analysis_id: UUID, window: int) -> HttpResponse:
    folder = _folder(request, video_id, analysis_id)
    return lasting(lambda: observations.tracks_json(folder, window), "application/json")


def lasting(read: Callable[[], bytes], media_type: str) -> HttpResponse:
    """What an analysis wrote never changes, since a new one has a new address."""
    try:
        content = read()
    except OSError:
        raise Http404 from None
    return HttpResponse(content, content_type=media_type, headers={"Cache-Control": "private, max-age=86400"})


def _folder(request: SignedInRequest, video_id: UUID, analysis_id: UUID) -> Path:
    if (analysis := analysis_to_see(request, video_id)).id != analysis_id:
        raise Http404
    return analysis.folder


def analysis_to_see(request: SignedInRequest, video_id: UUID) -> Analysis:
    if not (analysis := analysis_of(video_to_see(request.user, video_id))):
        raise Http404
    return analysis
