"""Checks what a rendering was given, and writes the file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import inf
from pathlib import Path

from reelrank.errors import BadInput, ReelrankError
from reelrank.media import mp4
from reelrank.media.packets import Packet
from reelrank.records import Progress
from reelrank.reels.clips import Clip
from reelrank.reels.render.canvas import choose_canvas
from reelrank.reels.render.loudness import RATE_HZ
from reelrank.reels.render.options import Options, Rendered
from reelrank.reels.render.overlays import overlays
from reelrank.reels.render.painting import Painter
from reelrank.reels.render.pieces import Piece, lay_out, ticks
from reelrank.reels.render.soundtrack import soundtrack

STAGE = "Rendering"
_REPORT_GAP_S = 0.5
_TRIES = 4
_THRIFT = 0.8
"""The share of the picture's bits that is left after a try that came out too large."""


def write(clips: Sequence[Clip], path: Path, options: Options, progress: Progress) -> Rendered:
    pieces = lay_out(clips)
    _check_target(path, [*(clip.source.path for clip in clips), *options.files.values()])
    canvas = choose_canvas(pieces, options)
    painter = Painter(canvas, options, overlays(options, canvas))
    duration_s, reported_s = pieces[-1].place.end_s, -inf
    for _ in range(_TRIES):
        try:
            with mp4.new_mp4(path, (options.max_mb or inf) * 1e6) as container:
                sound = soundtrack(pieces, options)
                stream = mp4.add_picture(
                    container, canvas.width, canvas.height, canvas.rate_hz, **canvas.x264
                )
                frames = chain.from_iterable(painter.frames(piece, piece.span) for piece in pieces)
                picture = mp4.encoded_picture(stream, frames)
                track = mp4.add_sound(
                    container, RATE_HZ, stereo=True, channel_bit_rate=canvas.channel_bit_rate
                )
                for time_s in mp4.mux(
                    container, [_lasting(picture, pieces[-1]), mp4.encoded_sound(track, sound)]
                ):
                    if reported_s + _REPORT_GAP_S <= time_s:
                        progress(STAGE, min(max(reported_s := time_s, 0) / duration_s, 1))
                progress(STAGE, 1.0)
        except mp4.TooLarge:
            canvas = replace(canvas, bit_rate=(canvas.bit_rate or 0) * _THRIFT)
        else:
            return Rendered(
                canvas.width, canvas.height, duration_s, tuple(p.place.start_s for p in pieces), 0.0
            )
    raise ReelrankError(
        f"The reel cannot be made to fit in {options.max_mb:g} MB. Allow more, or shorten it."
    )


def _check_target(path: Path, inputs: Sequence[Path]) -> None:
    if not path.absolute().parent.is_dir():
        raise BadInput("The folder to write the reel in does not exist.")
    if path.exists() and not path.is_file():
        raise BadInput("The reel needs a file's name, and that is a folder or a device.")
    if path.exists() and any(map(path.samefile, inputs)):
        raise BadInput("The reel would overwrite a file that it is made from. Choose another name.")


def _lasting(packets: Iterator[Packet], last: Piece) -> Iterator[Packet]:
    """An MP4 times each frame by the next, so only the last one's length has to be stated."""
    length = ticks(last.span.end_s - last.frames_s[-1])
    for packet in packets:
        packet.duration = length
        yield packet
