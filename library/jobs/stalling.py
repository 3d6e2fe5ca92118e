"""Telling a job that hangs from one that is slow."""

import time

from django.conf import settings

_PATIENCE_S, _SHORT_PATIENCE_S = 600, 45
_AWAITED = ("inspect", "play", "convert")
"""Viewers wait behind these. They read a file all the while, so a hang shows soon."""

_STEP_BYTES = 2**17  # more than its looks at the database come to


class Pulse:
    """A job moves while it reports, and while it reads: checking a large file is one long step."""

    def __init__(self, kind: str) -> None:
        self._awaited, self._moved_at = kind in _AWAITED, time.monotonic()
        self._report: object = None
        self._read_by_report = self._read_by_move = 0

    def stall(self, report: object, bytes_read: int | None, *, paused: bool = False) -> str:
        """Why it must be stopped, if it must."""
        now, read = time.monotonic(), bytes_read or 0
        if paused or report != self._report:
            self._report, self._moved_at = report, now
            self._read_by_report = self._read_by_move = read
        # More than the largest file in one step is a decoder that goes in circles.
        elif self._read_by_move + _STEP_BYTES < read < self._read_by_report + settings.UPLOAD_LIMIT_BYTES:
            self._moved_at, self._read_by_move = now, read
        short = self._awaited and bytes_read is not None
        if now - self._moved_at <= (_SHORT_PATIENCE_S if short else _PATIENCE_S):
            return ""
        waited = f"{_SHORT_PATIENCE_S} seconds" if short else f"{_PATIENCE_S // 60} minutes"
        return f"The work made no progress for {waited} and was stopped."
