"""The threads of one analysis, and the progress that they make together."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from threading import Lock
from typing import Self, TypeVar

from reelrank.records import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 8
_REPORT_EVERY_S = 0.25


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


class Crew:
    """Only the thread that waits on the crew reports progress. An error in that thread stops the others."""

    def __init__(self, costs: Mapping[str, float], progress: Progress | None) -> None:
        """`costs` gives each stage's expected time, in any one unit."""
        self._weights = {stage: cost / sum(costs.values()) for stage, cost in costs.items()}
        self._done: dict[str, float] = defaultdict(float)
        self._side_task = ""
        self._progress = progress
        self._lock = Lock()
        self._stopped = False
        self.threads = usable_cores()
        self._pool = ThreadPoolExecutor(self.threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped = True
        self._pool.shutdown(cancel_futures=True)

    def start(self, job: Callable[[], Result]) -> Future[Result]:
        return self._pool.submit(job)

    def map(self, stage: str, job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return self.finish(stage, [self._pool.submit(job, item) for item in items])

    def do(self, stage: str, job: Callable[[], Result]) -> Result:
        return self.finish(stage, [self._pool.submit(job)])[0]

    def finish(self, stage: str, futures: list[Future[Result]]) -> list[Result]:
        self._report(stage)
        while (state := wait(futures, _REPORT_EVERY_S, FIRST_EXCEPTION)).not_done:
            for future in state.done:
                future.result()
            self._report(stage)
        results = [future.result() for future in futures]
        self._done[stage], self._side_task = 1.0, ""
        self._report(stage)
        return results

    def advance(self, stage: str, share: float) -> None:
        """Jobs call this often, since it is also where they stop."""
        if self._stopped:
            raise CancelledError
        with self._lock:
            self._done[stage] = min(self._done[stage] + max(share, 0.0), 1.0)

    def side_task(self, name: str, share: float) -> None:
        """Advances work that few analyses need. It is not in the total, so its name carries its share."""
        self.advance(name, share)
        self._side_task = f"{name} ({math.floor(20 * self._done[name]) / 20:.0%} of it)"

    def _report(self, stage: str) -> None:
        if self._progress:
            left = sum(weight * (1 - self._done[name]) for name, weight in self._weights.items())
            self._progress(self._side_task or stage, max(1 - left, 0.0))
