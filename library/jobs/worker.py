"""The worker process: one runner per queue, and the housekeeping."""

import contextlib
import logging
import signal
import sqlite3
import time
from collections.abc import Sequence

from django.db import InterfaceError, OperationalError
from redis import RedisError

from accounts import push
from library import uploads
from library.jobs import queue
from library.jobs.runner import Runner, runner
from library.jobs.workers import Presence

logger = logging.getLogger(__name__)

_OUTAGES = (OperationalError, InterfaceError, sqlite3.OperationalError, RedisError)
_TIDY_EVERY_S = 3
_RESTS_PER_LOOK = 200  # looking for unasked work takes longer in a large library, so it is done less often


def work(queue_names: Sequence[str] = queue.QUEUES) -> None:
    """Take jobs until Ctrl-C or SIGTERM. A job that is under way then goes back to its queue."""
    on_interrupt = signal.getsignal(signal.SIGINT)
    consumers = {
        name: queue.runner_task(name).huey.create_consumer(periodic=False, initial_delay=0.05, max_delay=0.2)
        for name in queue_names
    }
    runners, presence = [runner(name) for name in consumers], Presence(queue_names)
    logging.getLogger("huey.consumer.Worker").addFilter(_is_news)
    for consumer in consumers.values():
        consumer.start()
    # Each consumer has set signal handlers that would stop it alone.
    signal.signal(signal.SIGINT, on_interrupt)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with contextlib.suppress(KeyboardInterrupt):
        next_look = 0.0
        while True:
            try:
                push.reconnecting(_tidy, runners, presence)
            except _OUTAGES as error:
                logger.warning("Housekeeping is put off: %s", error)
            if time.monotonic() >= next_look:
                began = time.thread_time()
                queue.housekeeping.send_robust(None, starting=not next_look)
                next_look = time.monotonic() + min(_RESTS_PER_LOOK * (time.thread_time() - began), 60)
            time.sleep(_TIDY_EVERY_S)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    for consumer in consumers.values():
        consumer.stop_flag.set()
    for each in runners:
        each.stop()
    with contextlib.suppress(*_OUTAGES):
        presence.leave()


def _tidy(runners: list[Runner], presence: Presence) -> None:
    # First, or a laptop that wakes would find its own leases run out and start the jobs again.
    for each in runners:
        each.tend()
    presence.report()
    push.forget_old_events()
    uploads.forget_abandoned()
    queue.recover()


def _is_news(record: logging.LogRecord) -> bool:
    """While Redis is away, huey would log a traceback five times a second for each queue."""
    return not (record.exc_info and isinstance(record.exc_info[1], RedisError))
