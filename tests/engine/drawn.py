"""Small mute clips of a drawn court, written from a script of scenes."""

from fractions import Fraction

import av
import cv2
import numpy as np

from reelrank import Span

BLUE, CLAY, GRASS = (150, 90, 50), (60, 100, 190), (70, 140, 80)
_LINES = [
    ((200, 80), (440, 80)),
    ((110, 310), (530, 310)),
    ((160, 180), (480, 180)),
    ((150, 250), (490, 250)),
    ((200, 80), (110, 310)),
    ((440, 80), (530, 310)),
    ((225, 80), (155, 310)),
    ((415, 80), (485, 310)),
    ((320, 110), (320, 250)),
]


def _texture(seed, size):
    blocks = np.random.default_rng(seed).integers(0, 255, (size[1] // 12, size[0] // 12, 3), np.uint8)
    return cv2.resize(blocks, size, interpolation=cv2.INTER_LINEAR)


_CROWD = _texture(0, (640, 48))
_BACKDROP = _texture(1, (2400, 360))


def _player(image, x, feet, height, time_s):
    """In stripes that change with the stride, since real clothes and limbs do."""
    top, half = round(feet - height), round(height / 6)
    cv2.rectangle(image, (round(x) - half, top), (round(x) + half, feet), (30, 30, 40), -1)
    shirt = top + round(height * (0.2 + 0.05 * np.sin(time_s * 9)))
    cv2.rectangle(image, (round(x) - half, shirt), (round(x) + half, shirt + height // 3), (0, 230, 250), -1)


def court(seconds, ground=BLUE, *, turns_hz=0.0, walk=False, pan_px=0):
    """Each player turns `turns_hz` times a second. With none, they stand, or one walks across."""

    empty = np.full((360, 640, 3), ground, np.uint8)
    empty[:48] = _CROWD
    for start, end in _LINES:
        cv2.line(empty, start, end, (240, 240, 240), 2, cv2.LINE_AA)

    def draw(time_s):
        image = empty.copy()
        swing = np.sin(np.pi * turns_hz * time_s)
        stroll = 250 * time_s / seconds * walk
        _player(image, 320 + 70 * swing + stroll, 335, 76, time_s * bool(turns_hz or walk))
        _player(image, 320 - 40 * swing, 105, 44, time_s * bool(turns_hz))
        shift = np.float32([[1, 0, pan_px * np.sin(2.6 * np.pi * time_s / 2)], [0, 1, 0]])
        return cv2.warpAffine(image, shift, (640, 360), borderMode=cv2.BORDER_REPLICATE) if pan_px else image

    return seconds, draw, bool(turns_hz)


def rally(seconds, ground=BLUE, turns_hz=0.7, **options):
    return court(seconds, ground, turns_hz=turns_hz, **options)


def close_up(seconds, ground=BLUE):
    """A player who fills the picture, before the court's own colour, followed by the camera."""

    def draw(time_s):
        left = round(time_s * 90) % 1700
        image = _BACKDROP[:, left : left + 640].copy()
        cv2.rectangle(image, (0, 170), (640, 360), ground, -1)
        _player(image, 320 + 60 * np.sin(2 * time_s), 420, 400, time_s)
        return image

    return seconds, draw, False


def blank(seconds):
    return seconds, lambda _: np.zeros((360, 640, 3), np.uint8), False


def write(path, scenes, *, size=(640, 360), bars=(0, 0), rate_hz=25, keyframe_s=2.0, codec="libx264"):
    """Returns the true rallies. `bars` are pixels of black at each side and at the top and bottom."""
    rallies, start_s = [], 0.0
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate_hz)
        stream.width, stream.height = size[0] + 2 * bars[0], size[1] + 2 * bars[1]
        stream.codec_context.gop_size = round(keyframe_s * rate_hz)
        stream.options = {"preset": "ultrafast"} if codec == "libx264" else {"b": "2M"}
        for seconds, draw, is_rally in scenes:
            for number in range(round(start_s * rate_hz), round((start_s + seconds) * rate_hz)):
                image = cv2.resize(draw(number / rate_hz - start_s), size, interpolation=cv2.INTER_AREA)
                image = cv2.copyMakeBorder(image, bars[1], bars[1], bars[0], bars[0], cv2.BORDER_CONSTANT)
                frame = av.VideoFrame.from_ndarray(image, "bgr24")
                frame.pts, frame.time_base = number, Fraction(1, rate_hz)
                container.mux(stream.encode(frame))
            if is_rally:
                rallies.append(Span(start_s, start_s + seconds))
            start_s += seconds
        container.mux(stream.encode())
    return rallies
