"""Chooses a reel's size, and shares out the bits that a size limit allows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, sqrt

from reelrank.errors import BadInput
from reelrank.media.conform import playable_size
from reelrank.reels.render.options import Options, Shape
from reelrank.reels.render.pieces import Piece

_CRF = "20"
_BUFFER_S = 2
"""How many seconds' worth of bits the encoder may spend early under a size limit."""

_INDEX_BYTES, _INDEX_BIT_RATE = 4000, 16_000
_LEAST_BIT_RATE = 120_000
_FULL_SOUND_BIT_RATE = 1_000_000
_BITS_PER_PIXEL = 0.05
"""With fewer, a smaller picture looks better than a blocky one."""


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int
    rate_hz: Fraction
    """The highest among the clips. It only guides the encoder."""

    bit_rate: float | None = None
    """The most that the picture may take."""

    channel_bit_rate: int = 64_000

    @property
    def x264(self) -> dict[str, str]:
        # Unless told not to, the encoder passes on the closed captions that decoded frames carry.
        settings = {"preset": "veryfast", "crf": _CRF, "a53cc": "0"}
        if self.bit_rate is not None:
            settings |= {"maxrate": str(int(self.bit_rate)), "bufsize": str(int(self.bit_rate * _BUFFER_S))}
        return settings


def choose_canvas(pieces: Sequence[Piece], options: Options) -> Canvas:
    rate_hz = Fraction(max(piece.rate_hz for piece in pieces)).limit_denominator(1001)
    canvas = Canvas(*_size(pieces, options.shape), rate_hz)
    return canvas if options.max_mb is None else _limited(canvas, options.max_mb, pieces[-1].place.end_s)


def _size(pieces: Sequence[Piece], shape: Shape) -> tuple[int, int]:
    """The largest picture among those of the shape that runs longest."""
    shapes: dict[float, list[Piece]] = defaultdict(list)
    for piece in pieces:
        shapes[round(piece.source.width / piece.source.height, 1)].append(piece)
    longest = max(shapes.values(), key=lambda alike: sum(piece.span.length_s for piece in alike))
    width, height = max((piece.source.width, piece.source.height) for piece in longest)
    if shape == "original":
        return playable_size(width, height)
    across, down = map(int, shape.split(":"))
    return playable_size(min(width, height), min(width, height) * down / across)


def _limited(canvas: Canvas, max_mb: float, duration_s: float) -> Canvas:
    bit_rate = (max_mb * 1e6 - _INDEX_BYTES) * 8 / (duration_s + _BUFFER_S)
    if bit_rate < _LEAST_BIT_RATE:
        least_mb = (_LEAST_BIT_RATE * (duration_s + _BUFFER_S) / 8 + _INDEX_BYTES) / 1e6
        raise BadInput(
            f"A reel of {duration_s:.0f} s does not fit in {max_mb:g} MB. "
            f"Allow at least {ceil(least_mb * 10) / 10:g} MB, or make it shorter."
        )
    if bit_rate < _FULL_SOUND_BIT_RATE:
        canvas = replace(canvas, channel_bit_rate=24_000 if bit_rate < 2 * _LEAST_BIT_RATE else 32_000)
    bit_rate -= 2 * canvas.channel_bit_rate + _INDEX_BIT_RATE
    full_bit_rate = _BITS_PER_PIXEL * canvas.width * canvas.height * canvas.rate_hz
    scale = min(sqrt(bit_rate / full_bit_rate), 1.0)
    width, height = playable_size(canvas.width * scale, canvas.height * scale)
    # A limit far above any need would overflow the encoder's settings.
    return replace(canvas, width=width, height=height, bit_rate=min(bit_rate, 20 * full_bit_rate))
