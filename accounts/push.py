"""Telling open pages that something changed.

A push names a topic and carries no content. Each page that follows the topic is then drawn again
for its own user, so a push can neither show anyone what they may not see nor arrive out of date.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from itertools import count
from typing import Any, TypeVar
from uuid import UUID

from channels.layers import get_channel_layer
from django.db import OperationalError, transaction
from django.utils import timezone

from accounts.models import Event

logger = logging.getLogger(__name__)

ACCESS, LIBRARY, MODEL, TRAINING = "access", "library", "model", "training"
_POLL_S = 0.1

T = TypeVar("T")

tick = count(1).__next__
"""Orders pushes and drawings: a drawing that began after a push's tick has seen that change."""

_web_loop: asyncio.AbstractEventLoop | None = None
_held: ContextVar[set[str] | None] = ContextVar("held", default=None)
_threads = ThreadPoolExecutor(8, "live")


def user_topic(user_id: int) -> str:
    return f"user.{user_id}"


def video_topic(video_id: UUID) -> str:
    return f"video.{video_id}"


def notify(*topics: str) -> None:
    """Push these topics once the current transaction commits, from any process."""
    if _web_loop:
        transaction.on_commit(lambda: _publish(set(topics)))
    else:
        Event.objects.bulk_create(Event(topic=topic) for topic in topics)


@contextmanager
def held(by: str) -> Iterator[set[str]]:
    """Collect what this thread notifies, and push it afterwards: the socket that caused it draws first."""
    topics: set[str] = set()
    token = _held.set(topics)
    try:
        yield topics
    finally:
        _held.reset(token)
        _publish(topics, by)


async def in_thread(function: Callable[..., T], *args: Any) -> T:
    """Unlike Channels' own threads, these keep their SQLite connections, and work side by side."""
    return await asyncio.get_running_loop().run_in_executor(_threads, function, *args)


async def relay() -> None:
    """Run in the web process: pass on what other processes notify."""
    global _web_loop
    _web_loop = asyncio.get_running_loop()
    last_id = 0
    try:
        while True:
            try:
                events = await in_thread(_events_after, last_id)
            except OperationalError as error:
                logger.warning("Pushes from the worker are delayed: %s", error)
            else:
                last_id = max(events, default=last_id)
                await _send(set(events.values()))
            await asyncio.sleep(_POLL_S)
    finally:
        _web_loop = None


def forget_old_events() -> None:
    old = Event.objects.filter(created__lt=timezone.now() - timedelta(minutes=1))
    if old.exists():  # an idle server takes no write lock
        old.delete()


def _events_after(last_id: int) -> dict[int, str]:
    return dict(Event.objects.filter(id__gt=last_id).values_list("id", "topic"))


def _publish(topics: set[str], by: str = "") -> None:
    if (collected := _held.get()) is not None:
        collected |= topics
    elif topics and (loop := _web_loop):
        asyncio.run_coroutine_threadsafe(_send(topics, by), loop)


async def _send(topics: set[str], by: str = "") -> None:
    layer = get_channel_layer()
    assert layer is not None
    at = tick()
    for topic in topics:
        await layer.group_send(topic, {"type": "changed", "topics": list(topics), "at": at, "by": by})
