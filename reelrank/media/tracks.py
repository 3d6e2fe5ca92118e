"""Chooses the picture and the sound among a file's tracks."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video import VideoStream

from reelrank.media.opening import open_video
from reelrank.media.packets import Packet, decoded, lacks_display_order, stored_packets, tick_s
from reelrank.media.source import Source

_STILL = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
_ASIDE = Disposition.visual_impaired | Disposition.descriptions | Disposition.comment
_ASIDE_TITLE = re.compile(
    r"descri(pti|bed|zi|pci)|audiodes[ck]|hörfilm|visually|\bAD\b|director", re.IGNORECASE
)
_ASIDE_LANGUAGES = ("qad", "nar")
"""What broadcasters give an audio description in place of a language."""

_PATIENCE_PACKETS = 3000
"""A track that gives no frame in this many packets is taken to be undecodable."""


def moving_pictures(container: InputContainer) -> list[VideoStream]:
    """The video tracks that are not cover art, largest first."""

    def pixels(stream: VideoStream) -> int:
        return stream.width * stream.height if stream.codec_context else 0

    moving = (stream for stream in container.streams.video if not stream.disposition & _STILL)
    return sorted(moving, key=pixels, reverse=True)


class PictureDecoder:
    """Decodes a source's picture track into frames that bear the time at which they are shown."""

    def __init__(self, source: Source, stream: VideoStream) -> None:
        # The AV1 decoder would keep skipping whatever it is told to skip when it opens.
        stream.codec_context.open()
        self._stream, self._latest = stream, 0
        self._delay: int | None = None
        if lacks_display_order(stream):
            # The time at which the decoder lets a frame out is in order, and late by a fixed time.
            first: av.VideoFrame = first_frame(source.path, source.picture_track)
            self._delay = (first.dts or 0) + round(source.clock.runs[0].shift_s / tick_s(stream))
            self._step = round(source.duration_s / len(source.timeline.frame_times_s) / tick_s(stream))

    def __call__(self, packet: "Packet | None", *, needed: bool) -> list[av.VideoFrame]:
        """A frame that is not `needed` is skipped, unless others refer to it or its time is not yet known."""
        if packet is not None:
            self._stream.codec_context.skip_frame = (
                "DEFAULT" if needed or self._delay is not None else "NONREF"
            )
        frames = decoded(self._stream, packet)
        if self._delay is not None:
            for frame in frames:
                frame.pts = self._latest = (
                    self._latest + self._step if frame.dts is None else frame.dts - self._delay
                )
        return frames


def choose_sound(path: Path, container: InputContainer) -> int | None:
    """The track with the match's own sound: one that decodes, and that describes or comments least."""
    streams = sorted(
        container.streams.audio, key=lambda s: (_is_aside(s), not s.disposition & Disposition.default)
    )
    own = [stream.index for stream in streams if not _is_aside(stream)]
    # Cameras with several inputs record each as a track, whether or not a microphone is plugged in.
    heard = (track for track in own if len(own) > 1 and any(map(_sounds, _first_frames(path, track))))
    decodable = (stream.index for stream in streams if first_frame(path, stream.index) is not None)
    return next(chain(heard, decodable), None)


def _is_aside(stream: Stream) -> bool:
    title = stream.metadata.get("title") or stream.metadata.get("handler_name", "")
    return bool(
        stream.disposition & _ASIDE or stream.language in _ASIDE_LANGUAGES or _ASIDE_TITLE.search(title)
    )


def _sounds(frame: av.AudioFrame) -> bool:
    samples = frame.to_ndarray()
    return bool(samples.max() > samples.min())


def first_frame(path: Path, track: int) -> Any:
    """The first frame that a track presents, or None."""
    return next(_first_frames(path, track), None)


def _first_frames(path: Path, track: int) -> Iterator[Any]:
    with open_video(path) as container:
        stream = container.streams[track]
        if not stream.codec_context:
            return
        stream.codec_context.thread_count = 1
        for packet, ticks, _ in islice(stored_packets(container, stream), _PATIENCE_PACKETS):
            packet.pts = ticks
            yield from decoded(stream, packet)
        yield from decoded(stream, None)
