"""Every line that is logged during a job names that job."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

_prefix = ""


@contextmanager
def naming(job: object) -> Iterator[None]:
    """For the whole process, which does one job at a time, in however many threads."""
    global _prefix
    _prefix = f"{job}: "
    try:
        yield
    finally:
        _prefix = ""


class NameTheJob(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.job = _prefix
        return True
