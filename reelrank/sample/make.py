"""Writes the sample match to a file."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import ceil
from os import PathLike
from pathlib import Path

import av
import cv2
import numpy as np

from reelrank.errors import BadInput
from reelrank.media import mp4
from reelrank.media.packets import MATRIX_BT601
from reelrank.records import Progress
from reelrank.sample import picture, voice
from reelrank.sample.canvas import HEIGHT, WIDTH, Image
from reelrank.sample.script import write_script
from reelrank.sample.soundtrack import record
from reelrank.sample.truth import SampleTruth

STAGE = "Drawing the sample match"


def make_sample(
    path: str | PathLike[str], *, seed: int = 0, rallies: int = 24, progress: Progress | None = None
) -> SampleTruth:
    """Writes a synthetic broadcast as an MP4 that browsers play. The same seed gives the same match."""
    if rallies < 1:
        raise BadInput(f"A match needs at least one rally, not {rallies}.")
    script_rng, picture_rng, sound_rng = np.random.default_rng(seed).spawn(3)
    points = write_script(script_rng, rallies)
    duration_s = ceil(points[-1].shots[-1].end_s * picture.RATE_HZ) / picture.RATE_HZ
    sound = record(sound_rng, points, duration_s)
    images = picture.Director(picture_rng).film(points)

    with mp4.new_mp4(Path(path)) as container:
        # A fixed quantiser spares the rate control, which is a quarter of the encoder's time here.
        picture_track = mp4.add_picture(
            container, WIDTH, HEIGHT, Fraction(picture.RATE_HZ), preset="ultrafast", qp="22"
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
    return SampleTruth(duration_s, tuple(point.truth for point in points))


def _frames(images: Iterable[tuple[int, Image]]) -> Iterator[av.VideoFrame]:
    for number, image in images:
        planes = np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420), np.uint8)
        frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        frame.time_base, frame.pts = mp4.TIME_BASE, round(Fraction(number, picture.RATE_HZ) / mp4.TIME_BASE)
        yield frame
