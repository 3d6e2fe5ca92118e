"""The websocket. A page connects to its own address and is sent its regions whenever they change.

server: {"viewer": tag}           who is signed in
page:   {}                        it has stopped asking over HTTP, so drawing may begin
server: {"regions": {name: html}} at first all, then those that changed; when idle, none
page:   {"path": .., "body": ..}  a post, one at a time
server: {"answer": .., "regions": ..}
"""

import asyncio
import json
import logging
from concurrent.futures import Future
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, QueryDict
from django.urls import Resolver404, resolve

from accounts import push
from accounts.answers import answer_post
from accounts.live import LivePage, Part
from accounts.login import Login
from accounts.models import User

logger = logging.getLogger(__name__)

GONE = 4404
"""The close code for a page that its user may no longer see."""

_NOT_UNDERSTOOD, _FAILED = 1008, 1011

HEARTBEAT_S = 20.0
"""An idle socket checks its login and speaks this often, so that the page can tell it from a dead one."""


class LivePageConsumer(AsyncJsonWebsocketConsumer):
    _sender: asyncio.Task[None] | None = None
    _post: tuple[str, str] | None = None
    _unasked: Future[dict[str, Any]] | None = None
    _drawn_at = 0
    """The tick at which the last drawing of the whole page began."""

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels would visit a thread that all sockets share, to close a connection that none opens."""
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self) -> None:
        try:
            match = resolve(self.scope["path"])
        except Resolver404:
            return await self.close()
        page: type = getattr(match.func, "view_class", object)
        self._login = Login(self.scope["cookies"].get(settings.SESSION_COOKIE_NAME))
        user = await push.in_thread(self._login.user) if self._same_origin() else None
        if not (user and issubclass(page, LivePage)):
            return await self.close()

        self._page, self._route = page, match.kwargs
        self._sent: dict[str, str] = {}
        self._news = asyncio.Event()
        self._own_topic = push.user_topic(user.pk)
        self._parts: dict[str, Part] = {self._own_topic: "personal" if page.personal else "whole"}
        """The user's own topics, with how much of the page each redraws."""
        if page.working:
            self._parts[push.work_topic(user.pk)] = "working"
        self._pushed = {push.ACCESS: push.tick()}
        """The latest tick of each topic that is still to be drawn."""
        # Channels leaves these groups when the socket closes.
        self.groups = [push.ACCESS, *self._parts, *page.topics(**self._route)]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        return await self.send_json({"viewer": user.tag})

    async def changed(self, event: dict[str, Any]) -> None:
        if event["by"] != self.channel_name:
            self._pushed |= dict.fromkeys(event["topics"], event["at"])
            self._news.set()

    async def receive(self, text_data: str | None = None, *args: Any, **kwargs: Any) -> None:
        message = None
        with suppress(ValueError, RecursionError):
            message = json.loads(text_data or "")
        match message:
            case {"path": str(path), "body": str(body)} if self._sender and not self._post:
                self._post = path, body
                self._overtake()
                self._news.set()
            case {} if not (message or self._sender):
                self._sender = asyncio.create_task(self._keep_fresh())
            case _:
                await self.close(_NOT_UNDERSTOOD)

    async def disconnect(self, code: int) -> None:
        if self._sender:
            self._sender.cancel()
        self._overtake()

    def _overtake(self) -> None:
        """Drop a drawing that has not begun."""
        if self._unasked:
            self._unasked.cancel()

    async def _keep_fresh(self) -> None:
        """Draw one state at a time: a burst of pushes costs one drawing, and none overtakes another."""
        try:
            while True:
                post, pushed, topics = self._post, self._pushed, self._undrawn()
                self._post, self._pushed = None, {}
                if post or not self._sent or topics == {self._own_topic}:
                    message = await push.in_thread(self._turn, post, topics)
                else:
                    self._unasked = push.in_spare_thread(self._turn, None, topics)
                    await asyncio.wait([drawing := asyncio.wrap_future(self._unasked)])
                    if drawing.cancelled():
                        self._pushed = pushed | self._pushed
                        continue
                    message = drawing.result()
                if post or message["regions"]:
                    await self.send_json(message)
                await self._until_due()
        except (Http404, PermissionDenied):
            await self.close(GONE)
        except OSError:
            pass  # the tab closed while its page was being drawn
        except Exception:
            logger.exception("Could not draw %s", self.scope["path"])
            await self.close(_FAILED)

    async def _until_due(self) -> None:
        while not (self._post or self._undrawn()):
            self._news.clear()
            try:
                async with asyncio.timeout(HEARTBEAT_S):
                    await self._news.wait()
            except TimeoutError:
                await push.in_thread(self._signed_in)
                await self.send_json({"regions": {}})

    def _undrawn(self) -> set[str]:
        return {topic for topic, at in self._pushed.items() if at > self._drawn_at}

    def _turn(self, post: tuple[str, str] | None, topics: set[str]) -> dict[str, Any]:
        """Store what was posted and draw the result, in one visit to a thread."""
        began, user = push.tick(), self._signed_in()
        with push.held(self.channel_name) as caused:
            answer = {"answer": answer_post(user, *post)} if post else {}
            topics = (topics | caused).intersection(self.groups)
            query, drawn = QueryDict(self.scope["query_string"]), dict[str, str]()
            parts: set[Part] = {self._parts.get(topic, "whole") for topic in topics}
            if "whole" in parts:
                self._drawn_at, parts = began, {"whole"}
            for part in parts:
                drawn |= self._page.drawn(user, query, self._route, part)[1]
        news = {name: html for name, html in drawn.items() if html != self._sent.get(name)}
        self._sent |= news
        return {**answer, "regions": news}

    def _signed_in(self) -> User:
        if not (user := self._login.user()):
            raise PermissionDenied
        return user

    def _same_origin(self) -> bool:
        """The port counts too: another app on this machine is sent the same cookies."""
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        origin = headers.get(b"origin")
        return bool(origin and (origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers[b"host"]))
