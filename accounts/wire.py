"""Carries pushes between web processes, through Redis.

Redis holds nothing that matters: while it is away, pushes go through the database, and a process that
may have missed one has all of its pages drawn again.
"""

import asyncio
import json
import logging
import uuid
from collections.abc import AsyncIterator

from redis import RedisError
from redis.asyncio import Redis

logger = logging.getLogger(__name__)

PATIENCE_S = 2
_QUIET_S = 5


class Wire:
    def __init__(self, url: str, channel: str) -> None:
        self._redis = Redis.from_url(url, socket_timeout=PATIENCE_S, socket_connect_timeout=PATIENCE_S)
        self._channel, self._me = channel, uuid.uuid4().hex

    async def say(self, topics: set[str]) -> bool:
        """Whether Redis took it."""
        try:
            await self._redis.publish(self._channel, json.dumps([self._me, list(topics)]))
        except RedisError:
            return False
        return True

    async def hear(self) -> AsyncIterator[set[str] | None]:
        """What the others say. None whenever something may have been missed."""
        while True:
            try:
                async for topics in self._listen():
                    yield topics
            except RedisError as error:
                logger.warning("Redis does not answer, so pushes go through the database: %s", error)
                yield None
                await asyncio.sleep(PATIENCE_S)

    async def _listen(self) -> AsyncIterator[set[str] | None]:
        async with self._redis.pubsub() as line:
            await line.subscribe(self._channel)
            pinged = False
            while True:
                message = await line.get_message(timeout=_QUIET_S)
                if message is None and pinged:
                    raise RedisError("The connection has gone silent.")
                if pinged := message is None:
                    await line.ping()
                elif message["type"] == "subscribe":  # also after the client has reconnected by itself
                    yield None
                elif message["type"] == "message":
                    sender, topics = json.loads(message["data"])
                    if sender != self._me:
                        yield set(topics)
