"""A video in one request, as `curl -T` sends it.

Django would spool all of it to a temporary file before it looked at the token. So the request is taken
apart here, into the tus requests that a page would make, each of which meets the same checks and limits.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeAlias

from django.conf import settings

from hlsite.api.gate import ROOT

Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Any], Awaitable[None]]
Application: TypeAlias = Callable[[Message, Receive, Send], Awaitable[None]]

_REPLACED = (b"content-length", b"upload-length", b"upload-offset")


class _Answer(NamedTuple):
    start: Message
    body: bytes

    @property
    def refused(self) -> bool:
        return self.start["status"] >= 300


def is_one(scope: Message) -> bool:
    return scope["method"] == "PUT" and scope["path"].startswith(f"{ROOT}/files/")


async def take(django: Application, scope: Message, receive: Receive, send: Send) -> None:
    size = int(dict(scope["headers"]).get(b"content-length", 0))
    answer = await _ask(django, scope, {b"upload-length": size})
    if not answer.refused:
        upload = scope | {"path": f"{ROOT}/uploads/{json.loads(answer.body)['id']}", "query_string": b""}
        if (last := await _pass_on(django, upload, receive)) and not last.refused:
            whole = await _ask(django, upload | {"method": "GET"}, {})
            answer = whole if whole.refused else _Answer(whole.start | {"status": 201}, whole.body)
        else:
            await _ask(django, upload | {"method": "DELETE"}, {})  # nobody has its address, to go on with it
            if not last:
                return
            answer = last
    await send(answer.start)
    await send({"type": "http.response.body", "body": answer.body})


async def _pass_on(django: Application, upload: Message, receive: Receive) -> _Answer | None:
    """The answer to the last chunk, or to one that was refused. None if the client has gone."""
    chunk, offset = bytearray(), 0
    while (message := await receive())["type"] == "http.request":
        chunk += message.get("body", b"")
        more = message.get("more_body", False)
        if len(chunk) > settings.UPLOAD_CHUNK_BYTES or not more:
            # A byte is held back, so that the last chunk is never empty.
            length = len(chunk) - more
            answer = await _ask(
                django, upload | {"method": "PATCH"}, {b"upload-offset": offset}, chunk[:length]
            )
            if answer.refused or not more:
                return answer
            chunk, offset = chunk[length:], offset + length
    return None


async def _ask(
    django: Application, scope: Message, numbers: dict[bytes, int], body: bytes | bytearray = b""
) -> _Answer:
    headers = [each for each in scope["headers"] if each[0] not in _REPLACED]
    headers += [(name, b"%d" % number) for name, number in (numbers | {b"content-length": len(body)}).items()]
    incoming, outgoing = asyncio.Queue[Message](), list[Message]()
    incoming.put_nowait({"type": "http.request", "body": body})

    async def keep(message: Message) -> None:
        outgoing.append(message)

    await django(scope | {"headers": headers}, incoming.get, keep)
    return _Answer(outgoing[0], b"".join(each.get("body", b"") for each in outgoing[1:]))
