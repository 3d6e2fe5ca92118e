"""The websocket. A page connects to its own address and is sent its regions whenever they change."""

import asyncio
import logging
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, QueryDict
from django.urls import Resolver404, resolve

from accounts import push
from accounts.live import LivePage
from accounts.models import User

logger = logging.getLogger(__name__)

GONE = 4404
"""The close code for a page that its user may no longer see."""


class LivePageConsumer(AsyncJsonWebsocketConsumer):
    _sender: asyncio.Task[None] | None = None
    _last_batch = ""

    async def connect(self) -> None:
        try:
            match = resolve(self.scope["path"])
        except Resolver404:
            return await self.close()
        page: type = getattr(match.func, "view_class", object)
        user = self._same_origin() and await database_sync_to_async(self._user)()
        if not (user and issubclass(page, LivePage)):
            return await self.close()

        self._page, self._route = page, match.kwargs
        # Channels leaves these groups when the socket closes.
        self.groups = [push.ACCESS, push.user_topic(user.pk), *page.topics(**self._route)]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        self._stale = asyncio.Event()
        self._sender = asyncio.create_task(self._keep_fresh())
        return None

    async def changed(self, event: dict[str, Any]) -> None:
        if event["batch"] != self._last_batch:
            self._last_batch = event["batch"]
            self._stale.set()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Pages only listen. What users enter goes over HTTP, which works where a proxy blocks sockets."""

    async def disconnect(self, code: int) -> None:
        if self._sender:
            self._sender.cancel()

    async def _keep_fresh(self) -> None:
        """Draw one state at a time: a burst of pushes costs one drawing, and none overtakes another."""
        sent: dict[str, str] = {}
        try:
            while True:
                self._stale.clear()
                # In a thread of its own, so that one slow page does not hold up every socket.
                regions = await database_sync_to_async(self._draw, thread_sensitive=False)()
                if news := {name: html for name, html in regions.items() if html != sent.get(name)}:
                    await self.send_json(news)
                sent = regions
                await self._stale.wait()
        except (Http404, PermissionDenied):
            await self.close(GONE)
        except OSError:
            pass  # the tab closed while its page was being drawn
        except Exception:
            logger.exception("Could not draw %s", self.scope["path"])
            await self.close(1011)

    def _draw(self) -> dict[str, str]:
        if not (user := self._user()):
            raise PermissionDenied
        query = QueryDict(self.scope["query_string"])
        return self._page.draw(user, self._page.state(user, query, **self._route))

    def _user(self) -> User | None:
        """Read afresh each time: a socket outlives a sign-out, a new password or a change of role."""
        request = HttpRequest()
        request.session = SessionStore(self.scope["cookies"].get(settings.SESSION_COOKIE_NAME))
        user = auth.get_user(request)
        return user if isinstance(user, User) else None

    def _same_origin(self) -> bool:
        """The port counts too: another app on this machine is sent the same cookies."""
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        origin = headers.get(b"origin")
        return bool(origin and (origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers[b"host"]))
