"""Checks what a rendering was given, and writes the file."""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from math import inf
from pathlib import Path

from av.container import OutputContainer

from reelrank.errors import BadInput, ReelrankError
from reelrank.media import mp4
from reelrank.media.packets import Packet
from reelrank.media.sound import Samples
from reelrank.records import Progress
from reelrank.reels.clips import Clip
from reelrank.reels.render.ahead import ahead
from reelrank.reels.render.canvas import Canvas, choose_canvas
from reelrank.reels.render.copying import REORDERED_FRAMES
from reelrank.reels.render.loudness import RATE_HZ
from reelrank.reels.render.options import Options, Rendered
from reelrank.reels.render.overlays import overlays
from reelrank.reels.render.painting import Painter
from reelrank.reels.render.pieces import Piece, lay_out, ticks
from reelrank.reels.render.soundtrack import music_gain, soundtrack
from reelrank.reels.render.splicing import SeamFails, Splice

STAGE = "Rendering"
_ENDING = REORDERED_FRAMES + 1
_TRIED_S = 2
_TRIES = 4
_THRIFT = 0.75
"""The share of the picture's bits that is left after a try that came out too large."""


class _Reporter:
    """Reports often, since that is the caller's chance to cancel, and never goes back after a second try."""

    _GAP_S = 0.5

    def __init__(self, progress: Progress, duration_s: float) -> None:
        self._progress, self._duration_s = progress, duration_s
        self._last_s, self._furthest_s = -inf, 0.0

    def reach(self, time_s: float) -> None:
        if abs(time_s - self._last_s) >= self._GAP_S:
            self._last_s, self._furthest_s = time_s, max(time_s, self._furthest_s)
            self._progress(STAGE, min(self._furthest_s / self._duration_s, 0.99))


def write(clips: Sequence[Clip], path: Path, options: Options, progress: Progress) -> Rendered:
    pieces = lay_out(clips)
    _check_target(path, [*(each for clip in clips for each in clip.source.paths), *options.files.values()])
    canvas, duration_s = choose_canvas(pieces, options), pieces[-1].place.end_s
    painter = Painter(canvas, options, overlays(options, canvas))
    gain = music_gain(options, duration_s)

    reporter = _Reporter(progress, duration_s)
    reporter.reach(0.0)
    splice = Splice.plan(pieces, painter)
    for _ in range(_TRIES):
        try:
            with mp4.new_mp4(path, (options.max_mb or inf) * 1e6) as container:
                _fill(container, pieces, painter, splice, soundtrack(pieces, options, gain), reporter)
                progress(STAGE, 1.0)
        except SeamFails:
            splice = None
        except mp4.TooLarge:
            canvas = replace(canvas, bit_rate=(canvas.bit_rate or 0) * _THRIFT)
            painter = replace(painter, canvas=canvas)
        else:
            starts_s = tuple(piece.place.start_s for piece in pieces)
            copied_share = min(splice.copied_s / duration_s, 1.0) if splice else 0.0
            return Rendered(canvas.width, canvas.height, duration_s, starts_s, copied_share)
    raise ReelrankError(
        f"The reel cannot be made to fit in {options.max_mb:g} MB. Allow more, or shorten it."
    )


def try_files(options: Options) -> None:
    overlays(options, Canvas(1280, 720, Fraction(25)))
    music_gain(options, _TRIED_S)


def _check_target(path: Path, inputs: Sequence[Path]) -> None:
    if not path.absolute().parent.is_dir():
        raise BadInput("The folder to write the reel in does not exist.")
    if path.exists() and not path.is_file():
        raise BadInput("The reel needs a file's name, and that is a folder or a device.")
    # Browsers name an unfinished download as `new_mp4` names its draft.
    written = path, path.with_name(f"{path.name}.part")
    if any(each.exists() and any(map(each.samefile, inputs)) for each in written):
        raise BadInput("The reel would overwrite a file that it is made from. Choose another name.")


def _fill(
    container: OutputContainer,
    pieces: Sequence[Piece],
    painter: Painter,
    splice: Splice | None,
    blocks: Iterator[Samples],
    reporter: _Reporter,
) -> None:
    canvas = painter.canvas
    if splice:
        picture = splice.add_picture(container)
    else:
        stream = mp4.add_picture(container, canvas.width, canvas.height, canvas.rate_hz, **canvas.x264)
        frames = chain.from_iterable(painter.frames(piece, piece.span) for piece in pieces)
        picture = mp4.encoded_picture(stream, frames)
    track = mp4.add_sound(container, RATE_HZ, stereo=True, channel_bit_rate=canvas.channel_bit_rate)
    # Their threads must end before the file is closed.
    with closing(picture), closing(ahead([mp4.encoded_sound(track, blocks)])) as sound:
        for time_s in mp4.mux(container, [_timed(picture, pieces), sound]):
            reporter.reach(time_s)


def _timed(packets: Iterator[Packet], pieces: Sequence[Piece]) -> Iterator[Packet]:
    """Each frame is decoded when an earlier one is shown, which keeps decoding times rising over the seams.

    An MP4 adds up its length from those times, so they start as early as they will end.
    """
    shown = [ticks(time_s) + piece.shift for piece in pieces for time_s in piece.frames_s[-_ENDING:]]
    length = ticks(pieces[-1].place.end_s) - shown[-1]
    ending = [*range(-REORDERED_FRAMES * length, 0, length), *shown][-_ENDING:]
    waiting = [pts - ending[-1] for pts in ending[:-1]]
    for packet in packets:
        packet.dts, packet.duration = heapq.heappushpop(waiting, packet.pts or 0), length
        yield packet
