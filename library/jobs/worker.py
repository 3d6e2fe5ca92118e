"""The worker process: one runner per queue, and the housekeeping."""

import contextlib
import logging
import signal
import time

from django.db import OperationalError

from accounts import push
from library import uploads
from library.jobs import queue
from library.jobs.runner import Runner, runner

logger = logging.getLogger(__name__)

_TIDY_EVERY_S = 3
_RESTS_PER_LOOK = 200  # looking for unasked work takes longer in a large library, so it is done less often


def work() -> None:
    """Take jobs until Ctrl-C or SIGTERM. A job that is under way then goes back to its queue."""
    on_interrupt = signal.getsignal(signal.SIGINT)
    consumers = {
        name: queue.runner_task(name).huey.create_consumer(periodic=False, initial_delay=0.05, max_delay=0.2)
        for name in queue.QUEUES
    }
    runners = [runner(name) for name in consumers]
    for consumer in consumers.values():
        consumer.start()
    # Each consumer has set signal handlers that would stop it alone.
    signal.signal(signal.SIGINT, on_interrupt)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with contextlib.suppress(KeyboardInterrupt):
        next_look = 0.0
        while True:
            _tidy(runners)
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


def _tidy(runners: list[Runner]) -> None:
    try:
        # First, or a laptop that wakes would find its own leases run out and start the jobs again.
        for each in runners:
            each.tend()
        queue.recover()
        push.forget_old_events()
        uploads.forget_abandoned()
    except OperationalError as error:
        logger.warning("Housekeeping is put off: %s", error)
