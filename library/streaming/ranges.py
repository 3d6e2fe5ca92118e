"""Serves a file whole or in part, as browsers ask for video (RFC 9110, sections 13 and 14)."""

import asyncio
import re
from collections.abc import AsyncIterator
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import http_date

_BLOCK_BYTES = 2**19
_RANGE = re.compile(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))")


def file_response(request: HttpRequest, path: Path, media_type: str) -> HttpResponseBase:
    """Answers a GET or a HEAD in constant memory. The caller checks access, and must not compress it."""
    try:
        status = path.stat()
    except OSError:
        raise Http404 from None
    size, tag = status.st_size, f'"{status.st_size:x}-{status.st_mtime_ns:x}"'
    date = http_date(status.st_mtime)
    if settled := get_conditional_response(request, etag=tag):
        settled["ETag"] = tag
        return settled
    headers = {"Accept-Ranges": "bytes", "ETag": tag, "Last-Modified": date, "Content-Type": media_type}

    start, stop = 0, size
    unchanged = request.headers.get("If-Range", tag) in (tag, date)
    asked = unchanged and _RANGE.fullmatch(request.headers.get("Range", ""))
    if asked:
        first, last, suffix = asked.groups()
        start = int(first) if first else max(size - int(suffix), 0)
        stop = min(int(last) + 1, size) if last else size
        if start >= stop:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    headers["Content-Length"] = str(stop - start)
    content = blocks(path, start, stop if request.method == "GET" else start)
    return StreamingHttpResponse(content, status=206 if asked else 200, headers=headers)


async def blocks(path: Path, start: int, stop: int) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read the whole of a `FileResponse` into memory."""
    with await asyncio.to_thread(path.open, "rb") as file:
        file.seek(start)
        while block := await asyncio.to_thread(file.read, min(_BLOCK_BYTES, stop - file.tell())):
            yield block
