"""A reel's sound. Each clip's is placed by the clip's own time in the reel, so it cannot drift."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from reelrank.media.sound import Samples, sound_blocks
from reelrank.records import Span
from reelrank.reels.render.loudness import RATE_HZ, evening_gain, limited
from reelrank.reels.render.music import music_blocks
from reelrank.reels.render.options import Options
from reelrank.reels.render.pieces import Piece

_BLOCK_S = 1
_CUT_S = 0.004
"""Every cut has a fade this short, without which it would click."""

_MUSIC_FADE_S = 2.0
_UNDER_MUSIC = 0.5


def music_gain(options: Options, duration_s: float) -> float:
    """Listens to as much of the music as will be played. Raises `BadInput` if it is unusable."""
    music = options.files.get("music")
    return evening_gain(_exactly(_looped(music), round(duration_s * RATE_HZ))) if music else 0.0


def soundtrack(pieces: Sequence[Piece], options: Options, gain: float) -> Iterator[Samples]:
    """Stereo blocks that last as long as the picture. `gain` is the music's."""
    blocks: Iterator[Samples] = chain.from_iterable(_clip_sound(piece, options) for piece in pieces)
    if music := options.files.get("music"):
        total = round(pieces[-1].place.end_s * RATE_HZ)
        fall = min(_MUSIC_FADE_S * RATE_HZ, total / 3)
        blocks = _mixed(blocks, _faded(_looped(music), total, _CUT_S * RATE_HZ, fall, gain))
    return limited(blocks) if music or options.even_loudness else blocks


def _clip_sound(piece: Piece, options: Options) -> Iterator[Samples]:
    # The last frame may outlast the span that was asked for. The sound does not.
    span = Span(piece.span.start_s, min(piece.span.end_s, piece.clip.span.end_s))

    def heard() -> Iterable[Samples]:
        return (
            ()
            if options.mute
            else sound_blocks(piece.source, _BLOCK_S, rate_hz=RATE_HZ, stereo=True, span=span)
        )

    gain = evening_gain(heard()) if options.even_loudness else 1.0
    fade = max(piece.fade_s(options.fade_s), _CUT_S) * RATE_HZ
    faded = _faded(heard(), round(span.length_s * RATE_HZ), fade, fade, gain)
    return _exactly(faded, round(piece.place.end_s * RATE_HZ) - round(piece.place.start_s * RATE_HZ))


def _looped(music: Path) -> Iterator[Samples]:
    while True:
        yield from music_blocks(music, RATE_HZ)


def _exactly(blocks: Iterable[Samples], length: int) -> Iterator[Samples]:
    """Cut, or filled up with silence, to this many samples."""
    for block in chain(blocks, repeat(np.zeros((_BLOCK_S * RATE_HZ, 2), np.float32))):
        if length <= 0:
            return
        yield block[:length]
        length -= len(block)


def _faded(
    blocks: Iterable[Samples], length: int, rise: float, fall: float, gain: float
) -> Iterator[Samples]:
    """`length`, `rise` and `fall` are in samples."""
    at = 0
    for block in blocks:
        places = at + np.arange(len(block))
        level = gain * np.clip(np.minimum(places / rise, (length - 1 - places) / fall), 0, 1)
        yield block * level.astype(np.float32)[:, np.newaxis]
        at += len(block)


def _mixed(blocks: Iterable[Samples], music: Iterator[Samples]) -> Iterator[Samples]:
    waiting = np.zeros((0, 2), np.float32)
    for block in blocks:
        while len(waiting) < len(block):
            waiting = np.concatenate([waiting, next(music)])
        yield waiting[: len(block)] + np.float32(_UNDER_MUSIC) * block
        waiting = waiting[len(block) :]
