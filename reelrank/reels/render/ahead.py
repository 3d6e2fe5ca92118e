"""Works on the next few streams in threads, while the current one is being read."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice, takewhile
from threading import Event
from typing import TypeVar

Item = TypeVar("Item")

_BATCH = 128
"""How many items a stream may be ahead, which bounds the memory. An edge of a clip has fewer frames."""


def ahead(streams: Iterable[Iterator[Item]], at_once: int = 1) -> Generator[Item, None, None]:
    """The items of each stream in turn. Closing this stops its threads, and waits for them."""
    stopped, waiting = Event(), iter(streams)
    started: deque[tuple[Iterator[Item], Future[list[Item]]]] = deque()

    def batch(stream: Iterator[Item]) -> list[Item]:
        return list(takewhile(lambda _: not stopped.is_set(), islice(stream, _BATCH)))

    with ThreadPoolExecutor(at_once) as pool:
        try:
            while True:
                started += [(new, pool.submit(batch, new)) for new in islice(waiting, at_once - len(started))]
                if not started:
                    return
                stream, coming = started.popleft()
                items = coming.result()
                if len(items) == _BATCH:
                    started.appendleft((stream, pool.submit(batch, stream)))
                yield from items
        finally:
            stopped.set()
