"""Reading from a drive that may never answer. A call into a hung network mount cannot be interrupted."""

import errno
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

PATIENCE_S = 20.0
"""Long enough for a sleeping disk to spin up."""

_overdue: dict[Path, tuple[float, Future[Any]]] = {}


def reach(folder: Path, ask: Callable[[], T], patience_s: float | None = None) -> T:
    """What `ask`, which reads within `folder`, gives or raises. `TimeoutError` if it takes too long.

    Its thread is then left behind, and no other is sent after it until it has come back.
    """
    patience_s = patience_s or PATIENCE_S
    if earlier := _overdue.get(folder):
        _await(*earlier, patience_s)
        _overdue.pop(folder, None)
    answer: Future[T] = Future()

    def run() -> None:
        try:
            answer.set_result(ask())
        except Exception as error:  # noqa: BLE001  (the caller gets it)
            answer.set_exception(error)

    began = time.monotonic()
    threading.Thread(target=run, daemon=True).start()  # a pool's threads would hold up the exit
    try:
        _await(began, answer, patience_s)
    except TimeoutError:
        _overdue[folder] = began, answer
        raise
    return answer.result()


def _await(began: float, answer: Future[Any], patience_s: float) -> None:
    if not wait([answer], max(began + patience_s - time.monotonic(), 0)).done:
        raise TimeoutError(errno.ETIMEDOUT, "It does not answer")
