"""Starting child processes that never outlive their parent. Nothing here needs Django to be set up."""

import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from enum import IntEnum
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import django
import psutil
from django.utils.module_loading import import_string
from tqdm import tqdm


class Niceness(IntEnum):
    NORMAL = 0
    BELOW_NORMAL = 5
    IDLE = 10


class Died(Exception):
    """The child has ended without an answer."""

    def __init__(self, *, crashed: bool) -> None:
        super().__init__("crashed" if crashed else "was killed")
        self.crashed = crashed


class Child:
    """A process that calls one function for each thing that it is given."""

    def __init__(self, function_path: str, niceness: Niceness) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, its_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(function_path, niceness, its_end))
        self._process.start()
        its_end.close()
        self._watched = psutil.Process(self._process.pid)

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def give(self, argument: object) -> None:
        with suppress(OSError):  # `done` tells of its death
            self._pipe.send(argument)

    def done(self, within_s: float) -> bool:
        try:
            return self._pipe.poll(within_s) and bool(self._pipe.recv())
        except (EOFError, OSError):
            self._process.join(5)
            killed = self._process.exitcode in (-signal.SIGTERM, -getattr(signal, "SIGKILL", signal.SIGTERM))
            raise Died(crashed=not killed) from None

    def bytes_read(self) -> int | None:
        """None where the system does not tell, as on macOS."""
        with suppress(psutil.Error, AttributeError, OSError):
            counters = self._watched.io_counters()
            return int(getattr(counters, "read_chars", counters.read_bytes))
        return None

    def is_hungry(self) -> bool:
        with suppress(psutil.Error):
            return self._watched.memory_info().rss > _memory_bytes() / 2
        return False

    def end(self) -> None:
        self._process.kill()
        self._process.join(5)  # one that waits on a dead network disk cannot be killed yet
        self._pipe.close()


def become_child() -> None:
    """Leave Ctrl-C to the parent, which stops its children in order, and end when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def follow_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed child would leak
    django.setup()


def run_as_child(function_path: str, *arguments: object) -> None:
    become_child()
    import_string(function_path)(*arguments)


def _serve(function_path: str, niceness: Niceness, pipe: "Connection[Any, Any]") -> None:
    _stand_back(niceness)
    become_child()
    function = import_string(function_path)
    with suppress(EOFError, ConnectionError):
        while True:
            function(pipe.recv())
            pipe.send(True)


def _stand_back(niceness: Niceness) -> None:
    """Before any thread starts, since Linux keeps a priority for each."""
    process = psutil.Process()
    with suppress(psutil.Error):
        process.nice(getattr(psutil, f"{niceness.name}_PRIORITY_CLASS", min(process.nice() + niceness, 19)))
    with suppress(OSError):  # when memory runs out, Linux ends a job and not the server
        Path("/proc/self/oom_score_adj").write_text("500")
    if niceness == Niceness.IDLE:
        # It pauses only between steps, and threads that wait for each other on busy cores waste them.
        os.environ.setdefault("OMP_NUM_THREADS", str(max((os.cpu_count() or 2) // 2, 1)))


@cache
def _memory_bytes() -> int:
    """The machine's, or its container's."""
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(int(Path("/sys/fs/cgroup/memory.max").read_text()), total)
    return total
