"""Sound for pieces that are made apart and in any order, and must join without a click.

All pieces share one grid of AAC frames. Each encoder starts before its piece and runs on after it, so two
neighbours hear the same signal on both sides of their seam.
"""

from collections.abc import Iterator
from math import ceil

import numpy as np
from av.audio import AudioStream

from reelrank.media import mp4
from reelrank.media.packets import Packet
from reelrank.media.plan import Plan
from reelrank.media.sound import Samples, sound_blocks
from reelrank.media.source import Source
from reelrank.records import Span

RATE_HZ = 48_000

_FRAME = 1024
_MARGIN = 4 * _FRAME
_FADE = np.linspace(0, 1, _FRAME, dtype=np.float32)[:, None]


class PieceSound:
    def __init__(self, source: Source, plan: Plan) -> None:
        self._source, self._plan = source, plan
        self._latest: tuple[int, Samples] | None = None

    def packets(self, number: int, stream: AudioStream) -> Iterator[Packet]:
        start, stop = self._edge(number), self._edge(number + 1)
        before = self._read(number - 1)[-2 * _MARGIN - _FRAME :] if number else None
        samples = self._read(number).copy()
        if before is not None:
            # Containers round their timestamps, so two readings of one sound may lie a millisecond apart.
            # The earlier reading holds through the seam, and then fades into this one.
            fading = slice(2 * _MARGIN, 2 * _MARGIN + _FRAME)
            samples[fading] = _FADE * samples[fading] + (1 - _FADE) * before[fading]
            samples[: fading.start] = before[: fading.start]
        frame = mp4.sound_frame(samples, RATE_HZ, start - _MARGIN)
        return (
            each for each in stream.encode(frame) + stream.encode(None) if start <= (each.pts or 0) < stop
        )

    def _edge(self, number: int) -> int:
        """The first sample of a piece: never before its first picture, by which players place it."""
        return ceil(self._plan.edges_s[number] * RATE_HZ / _FRAME) * _FRAME

    def _read(self, number: int) -> Samples:
        """A piece's sound with its margins, which is the same whenever it is read."""
        if self._latest is None or self._latest[0] != number:
            start, stop = self._edge(number) - _MARGIN, self._edge(number + 1) + _MARGIN + _FRAME
            span = Span(max(start, 0) / RATE_HZ, stop / RATE_HZ)
            blocks = sound_blocks(self._source, rate_hz=RATE_HZ, stereo=True, span=span)
            self._latest = number, np.concatenate([np.zeros((max(-start, 0), 2), np.float32), *blocks])
        return self._latest[1]
