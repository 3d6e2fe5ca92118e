"""Telling open pages that something changed.

A push names a topic and carries no content. Each page that follows the topic is then drawn again
for its own user, so a push can neither show anyone what they may not see nor arrive out of date.
"""

import asyncio
import logging
from datetime import timedelta
from uuid import UUID, uuid4

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.db import OperationalError, transaction
from django.utils import timezone

from accounts.models import Event

logger = logging.getLogger(__name__)

ACCESS, LIBRARY, MODEL, TRAINING = "access", "library", "model", "training"
_POLL_S = 0.1

_web_loop: asyncio.AbstractEventLoop | None = None


def user_topic(user_id: int) -> str:
    return f"user.{user_id}"


def video_topic(video_id: UUID) -> str:
    return f"video.{video_id}"


def notify(*topics: str) -> None:
    """Push these topics once the current transaction commits, from any process."""
    if loop := _web_loop:
        transaction.on_commit(lambda: asyncio.run_coroutine_threadsafe(_send(set(topics)), loop))
    else:
        Event.objects.bulk_create(Event(topic=topic) for topic in topics)


async def relay() -> None:
    """Run in the web process: pass on what other processes notify."""
    global _web_loop
    _web_loop = asyncio.get_running_loop()
    last_id = 0
    while True:
        try:
            events = await _events_after(last_id)
        except OperationalError as error:
            logger.warning("Pushes from the worker are delayed: %s", error)
        else:
            last_id = max(events, default=last_id)
            await _send(set(events.values()))
        await asyncio.sleep(_POLL_S)


def forget_old_events() -> None:
    old = Event.objects.filter(created__lt=timezone.now() - timedelta(minutes=1))
    if old.exists():  # an idle server takes no write lock
        old.delete()


@database_sync_to_async
def _events_after(last_id: int) -> dict[int, str]:
    return dict(Event.objects.filter(id__gt=last_id).values_list("id", "topic"))


async def _send(topics: set[str]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    # A page may follow several of these topics, and tells by the batch that one drawing will do.
    message = {"type": "changed", "batch": uuid4().hex}
    for topic in topics:
        await layer.group_send(topic, message)
