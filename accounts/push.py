"""Telling open pages that something changed.

A push names a topic and carries no content. Each page that follows the topic is then drawn again
for its own user, so a push can neither show anyone what they may not see nor arrive out of date.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import Event

if TYPE_CHECKING:
    from accounts.wire import Wire

logger = logging.getLogger(__name__)

ACCESS, JOBS, LIBRARY, MODEL, TRAINING = "access", "jobs", "library", "model", "training"
_POLL_S = 0.1

T = TypeVar("T")

tick = count(1).__next__
"""Orders pushes and drawings: a drawing that began after a push's tick has seen that change."""

_web_loop: asyncio.AbstractEventLoop | None = None
_wire: "Wire | None" = None
_held: ContextVar[set[str] | None] = ContextVar("held", default=None)
_threads = ThreadPoolExecutor(8, "live")
_spare_threads = ThreadPoolExecutor(2, "unasked")


def user_topic(user_id: int) -> str:
    return f"user.{user_id}"


def work_topic(user_id: int) -> str:
    """News of the jobs on the videos that this user manages. LIBRARY is for changes of what is listed."""
    return f"work.{user_id}"


def video_topic(video_id: UUID) -> str:
    return f"video.{video_id}"


def notify(*topics: str) -> None:
    """Push these topics once the current transaction commits, from any process."""
    if _web_loop:
        transaction.on_commit(lambda: _publish(set(topics)))
    else:
        _store(topics)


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
    """Unlike Channels' own threads, these keep their connections, and work side by side."""
    return await asyncio.get_running_loop().run_in_executor(_threads, reconnecting, function, *args)


def in_spare_thread(function: Callable[..., T], *args: Any) -> Future[T]:
    """For drawings that nobody waits for. One push can cause hundreds, and no mark may queue behind them."""
    return _spare_threads.submit(reconnecting, function, *args)


def reconnecting(function: Callable[..., T], *args: Any) -> T:
    """For a thread that outlives requests: after a restart of the database, its next call connects anew."""
    try:
        return function(*args)
    except (OperationalError, InterfaceError):
        connection.close()
        raise


def redis_name(part: str) -> str:
    """Libraries may share one Redis."""
    return f"reelrank_{salted_hmac('accounts.push.redis', '').hexdigest()[:8]}_{part}"


async def relay() -> None:
    """Run in the web process: pass on what other processes notify."""
    global _web_loop, _wire
    _web_loop = asyncio.get_running_loop()
    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(_relay_events())
            if settings.REDIS_URL:
                from accounts.wire import Wire

                _wire = Wire(settings.REDIS_URL, redis_name("pushes"))
                async for topics in _wire.hear():
                    await _send(topics or {ACCESS})
    finally:
        _web_loop = _wire = None


def forget_old_events() -> None:
    old = Event.objects.filter(created__lt=timezone.now() - timedelta(minutes=1))
    if old.exists():  # an idle server takes no write lock
        old.delete()


async def _relay_events() -> None:
    last_id = 0
    while True:
        try:
            events = await in_thread(_events_after, last_id)
        except (OperationalError, InterfaceError) as error:
            logger.warning("Pushes from the worker are delayed: %s", error)
        else:
            last_id = max(events, default=last_id)
            await _send(set(events.values()))
        await asyncio.sleep(_POLL_S)


def _events_after(last_id: int) -> dict[int, str]:
    return dict(Event.objects.filter(id__gt=last_id).values_list("id", "topic"))


def _store(topics: Iterable[str]) -> None:
    Event.objects.bulk_create(Event(topic=topic) for topic in topics)


def _publish(topics: set[str], by: str = "") -> None:
    if (collected := _held.get()) is not None:
        collected |= topics
    elif topics and (loop := _web_loop):
        asyncio.run_coroutine_threadsafe(_spread(topics, by), loop)


async def _spread(topics: set[str], by: str) -> None:
    await _send(topics, by)
    if _wire and not await _wire.say(topics):
        await in_thread(_store, topics)


async def _send(topics: set[str], by: str = "") -> None:
    layer: Any = get_channel_layer()
    at = tick()
    for topic in topics.intersection(layer.groups):
        await layer.group_send(topic, {"type": "changed", "topics": list(topics), "at": at, "by": by})
