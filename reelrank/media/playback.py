"""The copy that browsers play when they cannot play the file itself."""

from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from math import ceil
from pathlib import Path

from av.container import OutputContainer

from reelrank.media import mp4, remux
from reelrank.media.conform import MAX_RATE_HZ, conformed_frames, playable_size
from reelrank.media.packets import Packet, open_track
from reelrank.media.sound import sound_blocks
from reelrank.media.source import Source
from reelrank.records import Progress

STAGE = "Preparing playback"

_SOUND_RATE_HZ = 48_000
_AAC_PACKET_SAMPLES = 1024
_REPORTS = 200


def write_playback_copy(source: Source, out: Path, progress: Progress | None = None) -> None:
    """Writes an MP4 whose time in a browser equals the clock. Only tracks that need it are encoded again.

    `out` appears only once it is whole. Raises `ReelrankError` if it cannot be written.
    """
    copy_picture, copy_sound = source.picture_plays, source.sound_plays
    reported = 0.0
    while True:
        try:
            for time_s in _write(source, out, copy_picture, copy_sound):
                share = time_s / source.duration_s
                if progress and reported + 1 / _REPORTS <= share < 1:
                    progress(STAGE, reported := share)
        # These show only while a track is being copied. Copying is quick, so starting again costs little.
        except remux.PictureChanges:
            copy_picture = False
        except remux.SoundHasGaps:
            copy_sound = False
        else:
            break
    if progress:
        progress(STAGE, 1.0)


def _write(source: Source, out: Path, copy_picture: bool, copy_sound: bool) -> Iterator[float]:
    with mp4.new_mp4(out) as container, ExitStack() as inputs:
        tracks = [
            _copy_picture(source, container, inputs) if copy_picture else _encode_picture(source, container)
        ]
        if source.sound_track is not None and copy_sound:
            stream, packets = inputs.enter_context(open_track(source, source.sound_track))
            packet_s = (stream.codec_context.frame_size or _AAC_PACKET_SAMPLES) / stream.rate
            tracks.append(remux.copied_sound(packets, container.add_stream_from_template(stream), packet_s))
        elif source.has_sound:
            blocks = sound_blocks(source, 5.0, rate_hz=_SOUND_RATE_HZ, stereo=True)
            tracks.append(mp4.encoded_sound(mp4.add_sound(container, _SOUND_RATE_HZ, stereo=True), blocks))
        yield from mp4.mux(container, tracks)


def _copy_picture(source: Source, container: OutputContainer, inputs: ExitStack) -> Iterator[Packet]:
    stream, packets = inputs.enter_context(open_track(source, source.picture_track))
    in_band = not (stream.codec_context.extradata or b"").startswith(b"\x01")
    return remux.copied_picture(packets, container.add_stream_from_template(stream), in_band=in_band)


def _encode_picture(source: Source, container: OutputContainer) -> Iterator[Packet]:
    width, height = playable_size(source.width, source.height)
    rate_hz = min(ceil(len(source.timeline.frame_times_s) / source.duration_s), MAX_RATE_HZ)
    stream = mp4.add_picture(container, width, height, Fraction(rate_hz), preset="superfast", crf="23")
    return mp4.encoded_picture(stream, conformed_frames(source, width, height))
