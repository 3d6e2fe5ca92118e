"""A video's stream, behind the access rule: one file where that plays, and otherwise HLS."""

import asyncio
from collections.abc import AsyncIterator
from uuid import UUID

from django.http import Http404, HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from accounts.roles import SignedInRequest
from library.playback import is_heavy, is_intact, whole_file
from library.streaming import cache, wishes
from library.streaming.ranges import blocks, file_response
from library.streaming.streams import FULL, LIGHT, PLAN, Stream
from library.views.media import analysis_to_see

OUT_OF_REACH = "The video's file has moved or changed, or its drive is offline."

_PLAYLIST, _PIECE = "application/vnd.apple.mpegurl", "video/mp2t"
_fresh = cache_control(private=True, no_cache=True)


@require_safe
@_fresh
def stream(request: SignedInRequest, video_id: UUID) -> HttpResponseBase:
    analysis = analysis_to_see(request, video_id)
    if file := whole_file(analysis):
        return file_response(request, file.path, file.media_type)
    if not is_intact(analysis):
        raise Http404
    return redirect(Stream.of(analysis).url)


@require_safe
@_fresh
def about(request: SignedInRequest, video_id: UUID) -> JsonResponse:
    """The address of each version, and why the video does not play, if that is known."""
    analysis = analysis_to_see(request, video_id)
    intact = is_intact(analysis)
    full = analysis.stream_url if whole_file(analysis) else Stream.of(analysis).url if intact else None
    light = Stream.of(analysis, LIGHT).url if intact and is_heavy(analysis) else None
    problem = wishes.problem(video_id) if full else OUT_OF_REACH
    return JsonResponse({FULL: full, LIGHT: light, "problem": problem})


@require_safe
@_fresh
def part(
    request: SignedInRequest, video_id: UUID, fingerprint: str, version: str, number: int | None = None
) -> HttpResponseBase:
    """The playlist, or the piece with this number."""
    analysis = analysis_to_see(request, video_id)
    if fingerprint != analysis.fingerprint or version not in (FULL, LIGHT):
        raise Http404
    if number is not None and number >= analysis.duration_s:  # no piece but the last is under a second
        raise Http404
    stream = Stream.of(analysis, version)
    if number is not None and cache.use(stream.path(number)):
        return file_response(request, stream.path(number), _PIECE)
    plan = stream.plan()
    if number is None and plan:
        return HttpResponse(plan.playlist(), content_type=_PLAYLIST)
    if number is not None and plan and number >= len(plan):
        raise Http404

    wanted, media_type = (PLAN, _PLAYLIST) if number is None else (number, _PIECE)
    if request.method == "HEAD":
        return HttpResponse(content_type=media_type)
    if problem := wishes.ask(stream, wanted) if is_intact(analysis) else OUT_OF_REACH:
        return HttpResponse(problem, status=503, content_type="text/plain; charset=utf-8")
    # The wait is in the body, where it holds no thread. A part that fails leaves the body empty.
    headers = {"Content-Type": media_type, "Cache-Control": "no-store"}
    return StreamingHttpResponse(_once_made(stream, wanted), headers=headers)


async def _once_made(stream: Stream, part: int | str) -> AsyncIterator[bytes]:
    if not await wishes.arrives(stream, part):
        return
    if part != PLAN:
        async for block in blocks(stream.path(part), 0, stream.path(part).stat().st_size):
            yield block
    elif plan := await asyncio.to_thread(stream.plan):
        yield plan.playlist().encode()
