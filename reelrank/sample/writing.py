"""Writes drawn frames and their sound to a file."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import ceil
from os import PathLike
from pathlib import Path

import av
import cv2
import numpy as np

from reelrank.media import mp4
from reelrank.media.packets import MATRIX_BT601
from reelrank.media.sound import Samples
from reelrank.records import Progress
from reelrank.sample import voice
from reelrank.sample.canvas import FRAME_RATE_HZ, Image

STAGE = "Drawing the sample match"


def whole_frames_s(length_s: float) -> float:
    return ceil(length_s * FRAME_RATE_HZ) / FRAME_RATE_HZ


def write_video(
    path: str | PathLike[str],
    images: Iterable[tuple[int, Image]],
    sound: Samples,
    progress: Progress | None,
    *,
    size: tuple[int, int],
    quantiser: int,
) -> None:
    """`images` come with their numbers at `FRAME_RATE_HZ`, and last as long as `sound`."""
    duration_s = len(sound) / voice.RATE_HZ
    with mp4.new_mp4(Path(path)) as container:
        # A fixed quantiser spares the rate control, which is a quarter of the encoder's time here.
        picture_track = mp4.add_picture(
            container, *size, Fraction(FRAME_RATE_HZ), preset="ultrafast", qp=str(quantiser)
        )
        picture_track.codec_context.colorspace = MATRIX_BT601  # The one by which OpenCV converts.
        sound_track = mp4.add_sound(container, voice.RATE_HZ, stereo=False)
        tracks = (
            mp4.encoded_picture(picture_track, _frames(images)),
            mp4.encoded_sound(sound_track, np.array_split(sound, ceil(duration_s))),
        )
        reported_s = 0.0
        for time_s in mp4.mux(container, tracks):
            if progress and reported_s + 1 <= time_s < duration_s:
                reported_s = time_s
                progress(STAGE, time_s / duration_s)
    if progress:
        progress(STAGE, 1.0)


def _frames(images: Iterable[tuple[int, Image]]) -> Iterator[av.VideoFrame]:
    for number, image in images:
        planes = np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420), np.uint8)
        frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        frame.time_base, frame.pts = mp4.TIME_BASE, round(Fraction(number, FRAME_RATE_HZ) / mp4.TIME_BASE)
        yield frame
