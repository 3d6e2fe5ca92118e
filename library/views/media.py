"""The video stream, the thumbnails and the observations, behind the access rule."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from uuid import UUID

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from accounts.roles import SignedInRequest
from library import observations
from library.access import video_to_see
from library.models import Analysis
from library.playback import playable
from library.player import analysis_of

_BLOCK_BYTES = 2**19
_RANGE = re.compile(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))")


@require_safe
@cache_control(private=True, no_cache=True)
def stream(request: SignedInRequest, video_id: UUID) -> HttpResponseBase:
    if not (file := playable(_analysis(request, video_id))):
        raise Http404
    status = file.path.stat()
    size, tag = status.st_size, f'"{status.st_size:x}-{status.st_mtime_ns:x}"'
    headers = {"Accept-Ranges": "bytes", "ETag": tag, "Content-Type": file.media_type}

    start, stop = 0, size
    asked = request.headers.get("If-Range", tag) == tag and _RANGE.fullmatch(request.headers.get("Range", ""))
    if asked:
        first, last, suffix = asked.groups()
        start = int(first) if first else max(size - int(suffix), 0)
        stop = min(int(last) + 1, size) if last else size
        if start >= stop:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    headers["Content-Length"] = str(stop - start)
    blocks = _read(file.path, start, stop if request.method == "GET" else start)
    return StreamingHttpResponse(blocks, status=206 if asked else 200, headers=headers)


async def _read(path: Path, start: int, stop: int) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read the whole of a `FileResponse` into memory."""
    with await asyncio.to_thread(path.open, "rb") as file:
        file.seek(start)
        while block := await asyncio.to_thread(file.read, min(_BLOCK_BYTES, stop - file.tell())):
            yield block


@require_safe
def picture(request: SignedInRequest, video_id: UUID, analysis_id: UUID, name: str) -> HttpResponse:
    folder = _folder(request, video_id, analysis_id)
    return _lasting((folder / f"{name}.jpg").read_bytes, "image/jpeg")


@require_safe
@gzip_page
def events(request: SignedInRequest, video_id: UUID, analysis_id: UUID) -> HttpResponse:
    folder = _folder(request, video_id, analysis_id)
    return _lasting(lambda: observations.events_json(folder), "application/json")


@require_safe
@gzip_page
def tracks(request: SignedInRequest, video_id: UUID, analysis_id: UUID, window: int) -> HttpResponse:
    folder = _folder(request, video_id, analysis_id)
    return _lasting(lambda: observations.tracks_json(folder, window), "application/json")


def _lasting(read: Callable[[], bytes], media_type: str) -> HttpResponse:
    """What an analysis wrote never changes, since a new one has a new address."""
    try:
        content = read()
    except OSError:
        raise Http404 from None
    return HttpResponse(content, content_type=media_type, headers={"Cache-Control": "private, max-age=86400"})


def _folder(request: SignedInRequest, video_id: UUID, analysis_id: UUID) -> Path:
    if (analysis := _analysis(request, video_id)).id != analysis_id:
        raise Http404
    return analysis.folder


def _analysis(request: SignedInRequest, video_id: UUID) -> Analysis:
    if not (analysis := analysis_of(video_to_see(request.user, video_id))):
        raise Http404
    return analysis
