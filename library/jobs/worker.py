"""The worker process: one runner per queue, and the housekeeping."""

import contextlib
import logging
import signal
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence

from django.db import InterfaceError, OperationalError, connection
from redis import RedisError

from accounts import outages, push
from library import uploads
from library.jobs import queue, sweeping
from library.jobs.runner import Runner, runner
from library.jobs.workers import Presence

logger = logging.getLogger(__name__)

_OUTAGES = (OperationalError, InterfaceError, sqlite3.OperationalError, RedisError, OSError)
_TIDY_EVERY_S, _SWEEP_EVERY_S = 3, 1800
_RESTS_PER_LOOK = 200  # looking for unasked work takes longer in a large library, so it is done less often


def work(queue_names: Sequence[str] = queue.QUEUES) -> None:
    """Take jobs until Ctrl-C or SIGTERM. A job that is under way then goes back to its queue."""
    on_interrupt = signal.getsignal(signal.SIGINT)
    consumers = {
        name: queue.runner_task(name).huey.create_consumer(periodic=False, initial_delay=0.05, max_delay=0.2)
        for name in queue_names
    }
    runners, presence = [runner(name) for name in consumers], Presence(queue_names)
    for name in ("huey", "huey.consumer.Worker"):
        logging.getLogger(name).addFilter(_is_news)
    for consumer in consumers.values():
        consumer.start()
    # Each consumer has set signal handlers that would stop it alone.
    signal.signal(signal.SIGINT, on_interrupt)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with contextlib.suppress(KeyboardInterrupt):
        threading.Thread(target=_keep_house, daemon=True).start()
        while True:
            _unless_out(_tidy, runners, presence)
            time.sleep(_TIDY_EVERY_S)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    for consumer in consumers.values():
        consumer.stop_flag.set()
    for each in runners:
        each.stop()
    with contextlib.suppress(*_OUTAGES):
        presence.leave()


def _keep_house() -> None:
    """In a thread of its own, since deleting large files may take longer than a lease lasts."""
    next_sweep = 0.0
    while True:
        began = time.thread_time()
        answers = queue.housekeeping.send_robust(None, starting=not next_sweep)
        if any(isinstance(answer, _OUTAGES) for _, answer in answers):
            connection.close()
        rest_s = min(max(_RESTS_PER_LOOK * (time.thread_time() - began), _TIDY_EVERY_S), 60)
        if time.monotonic() >= next_sweep:
            _unless_out(sweeping.sweep)
            next_sweep = time.monotonic() + _SWEEP_EVERY_S
        time.sleep(rest_s)


def _unless_out(function: Callable[..., None], *arguments: object) -> None:
    try:
        push.reconnecting(function, *arguments)
    except _OUTAGES as error:
        logger.warning("Housekeeping is put off: %s", error)
    except Exception:
        logger.exception("Housekeeping failed")


def _tidy(runners: list[Runner], presence: Presence) -> None:
    outages.keep_reserve()
    # First, or a laptop that wakes would find its own leases run out and start the jobs again.
    for each in runners:
        each.tend()
    presence.report()
    push.forget_old_events()
    queue.recover()
    uploads.forget_abandoned()


def _is_news(record: logging.LogRecord) -> bool:
    """While Redis or the disk is out, huey would log a traceback five times a second for each queue."""
    error = record.exc_info[1] if record.exc_info else None
    return not (error and (isinstance(error, RedisError) or outages.of(error)))
