"""Sound for pieces that are made apart and in any order, and must join without a click.

All pieces share one grid of AAC frames. Each encoder starts before its piece and runs on after it, so two
neighbours hear the same signal on both sides of their seam, and the decoder's overlap blends them.
"""

from math import ceil

import numpy as np
from av.container import OutputContainer

from reelrank.media import mp4
from reelrank.media.packets import Packet
from reelrank.media.sound import sound_blocks
from reelrank.media.source import Source
from reelrank.records import Span

_RATE_HZ = 48_000
_FRAME = 1024
_MARGIN = 4 * _FRAME


def piece_sound(
    source: Source, span: Span, container: OutputContainer, channel_bit_rate: int
) -> list[Packet]:
    """Adds a stereo track, and gives the frames of it that begin in the span."""
    start, stop = (ceil(edge_s * _RATE_HZ / _FRAME) * _FRAME for edge_s in (span.start_s, span.end_s))
    first = max(start - _MARGIN, 0)
    heard = Span(first / _RATE_HZ, (stop + _MARGIN) / _RATE_HZ)
    samples = np.concatenate(list(sound_blocks(source, rate_hz=_RATE_HZ, stereo=True, span=heard)))
    stream = mp4.add_sound(container, _RATE_HZ, stereo=True, channel_bit_rate=channel_bit_rate)
    packets = stream.encode(mp4.sound_frame(samples, _RATE_HZ, first)) + stream.encode(None)
    return [packet for packet in packets if start <= (packet.pts or 0) < stop]
