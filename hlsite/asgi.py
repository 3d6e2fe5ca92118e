"""The web process: pages, media and the websockets that keep pages live."""

import asyncio
import errno
import os
import re
from typing import Any

from channels.routing import ProtocolTypeRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http.request import split_domain_port

os.environ["DJANGO_SETTINGS_MODULE"] = "hlsite.settings"
django_application: Any = get_asgi_application()

from accounts import push  # noqa: E402  (models need the application above)
from accounts.consumer import LivePageConsumer  # noqa: E402
from hlsite.api import whole_file  # noqa: E402
from hlsite.api.errors import Refused  # noqa: E402
from hlsite.api.gate import ROOT  # noqa: E402
from hlsite.api.whole_file import Message, Receive, Send  # noqa: E402


async def http(scope: Message, receive: Receive, send: Send) -> None:
    """Django spools a request's whole body to disk before any view can refuse it, so cap it here."""
    headers = dict(scope["headers"])
    if b"transfer-encoding" in headers:
        status, cause = 411, "A request must state its length."
    elif whole_file.is_one(scope):
        return await whole_file.take(_django, scope, receive, send)
    elif int(headers.get(b"content-length", 0)) > _largest_body(scope["path"]):
        status, cause = 413, "The request is too large. Upload files in chunks."
    else:
        return await _django(scope, receive, send)
    return await _refuse(scope, send, status, cause)


async def _django(scope: Message, receive: Receive, send: Send) -> None:
    try:
        await django_application(scope | _scheme(dict(scope["headers"])), receive, send)
    except OSError as error:  # Django answers for every error but those of spooling the body
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        await _refuse(scope, send, 507, "The server's disk is full.")


async def _refuse(scope: Message, send: Send, status: int, cause: str) -> None:
    if scope["path"].startswith(f"{ROOT}/"):
        media_type, body = b"application/json", Refused(status, cause).response().content
    else:
        media_type, body = b"text/plain", f"{cause}\n".encode()
    fields = [(b"connection", b"close"), (b"content-type", media_type)]
    await send({"type": "http.response.start", "status": status, "headers": fields})
    await send({"type": "http.response.body", "body": body})


def _scheme(headers: dict[bytes, bytes]) -> Message:
    """A request for the public HTTPS address came by HTTPS, unless its proxy says otherwise."""
    asked, _ = split_domain_port(headers.get(b"host", b"").decode("latin-1"))
    public = settings.SECURE_SSL_REDIRECT and asked == split_domain_port(settings.SECURE_SSL_HOST)[0]
    return {"scheme": "https"} if public and headers.get(b"x-forwarded-proto") != b"http" else {}


def _largest_body(path: str) -> int:
    if re.fullmatch(rf"({ROOT})?/reels/[^/]+/uploads/music/?", path):
        return settings.MUSIC_LIMIT_BYTES + 2**20
    return 2 * settings.UPLOAD_CHUNK_BYTES


async def lifespan(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    relay = asyncio.create_task(push.relay())
    await send({"type": "lifespan.startup.complete"})
    await receive()
    relay.cancel()
    await send({"type": "lifespan.shutdown.complete"})


application = ProtocolTypeRouter(
    {"http": http, "lifespan": lifespan, "websocket": CookieMiddleware(LivePageConsumer.as_asgi())}
)
