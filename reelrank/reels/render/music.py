"""Reads the user's own music."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from reelrank.errors import BadInput
from reelrank.media.opening import DEMUXERS
from reelrank.media.packets import stored_packets
from reelrank.media.sound import Samples, track_sound

_OPENING = {
    "format_whitelist": ",".join((*DEMUXERS, "mp3", "aac", "wav", "flac", "aiff", "caf")),
    "protocol_whitelist": "file",
}
_SHORTEST_S = 1


def music_blocks(path: Path, rate_hz: int) -> Iterator[Samples]:
    """Once through, in stereo."""
    try:
        container = av.open(f"file:{path.absolute()}", container_options=_OPENING, metadata_errors="replace")
    except av.FFmpegError as error:
        raise BadInput("The music is not a readable MP3, AAC, M4A, WAV, FLAC, Ogg or AIFF file.") from error
    length = 0
    with container:
        for stream in [stream for stream in container.streams.audio if stream.codec_context][:1]:
            packets = (packet for packet, _, _ in stored_packets(container, stream))
            for _, block in track_sound(stream, packets, rate_hz, stereo=True):
                length += len(block)
                yield np.clip(np.nan_to_num(block), -2, 2)
    if length < _SHORTEST_S * rate_hz:
        raise BadInput("The music file holds no sound, or less than a second of it.")
