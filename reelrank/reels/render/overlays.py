"""The title and the logo, drawn once and laid over frames."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from math import inf
from pathlib import Path
from typing import TypeAlias

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from reelrank.errors import BadInput
from reelrank.media.decode import Pixels
from reelrank.reels.render.canvas import Canvas
from reelrank.reels.render.options import FontLacks, Options

Planes: TypeAlias = list[Pixels]
"""Brightness, then the two colour differences at half the size."""

TITLE_S = 3.0
_TITLE_FADE_S = 0.4
_WEIGHT = 600
_MAX_LINES = 3
_MAX_LOGO_PIXELS = 6000 * 6000
_MARGIN = 0.04
_BT709 = np.array([[46.56, 156.63, 15.81], [-25.66, -86.34, 112.0], [112.0, -101.73, -10.27]])
"""From red, green and blue (0 to 1) to the steps of limited-range video."""

BLACK = (16, 128, 128)


@dataclass(frozen=True, eq=False)
class Overlay:
    layers: list[tuple[NDArray[np.float32], NDArray[np.float32]]]
    """For each plane, its values times their opacity, and the opacity."""

    left: int
    top: int
    end_s: float

    def draw(self, planes: Planes, time_s: float) -> None:
        strength = min((self.end_s - time_s) / _TITLE_FADE_S, 1.0)
        for plane, (values, opacity), step in zip(planes, self.layers, (1, 2, 2), strict=True):
            under = plane[self.top // step :, self.left // step :][: len(values), : values.shape[1]]
            under[:] = np.rint(under + strength * (values - opacity * under))


def overlays(options: Options, canvas: Canvas) -> list[Overlay]:
    """Raises `BadInput` for a logo or a title that cannot be drawn."""
    drawn, margin = [], _even(_MARGIN * min(canvas.width, canvas.height))
    if logo := options.files.get("logo"):
        picture = _logo(logo, canvas)
        drawn.append(_overlay(picture, canvas.width - margin - picture.shape[1], margin, inf))
    if text := " ".join(unicodedata.normalize("NFC", options.title).split()):
        picture = _title(text, _font(options.files.get("font"), text), canvas)
        left, top = (canvas.width - picture.shape[1]) / 2, canvas.height * 0.85 - len(picture)
        drawn.append(_overlay(picture, _even(left), _even(top), TITLE_S))
    return drawn


def _even(length: float) -> int:
    return int(length) // 2 * 2


def _overlay(picture: NDArray[np.float32], left: int, top: int, end_s: float) -> Overlay:
    """`picture` is red, green and blue, each times the opacity, then the opacity, all from 0 to 1."""
    opacity = picture[..., 3]
    values = (picture[..., :3] @ _BT709.T + opacity[..., np.newaxis] * BLACK).astype(np.float32)

    def halved(plane: NDArray[np.float32]) -> NDArray[np.float32]:
        return plane.reshape(len(plane) // 2, 2, -1, 2).mean(axis=(1, 3))

    colours = [(halved(values[..., plane]), halved(opacity)) for plane in (1, 2)]
    return Overlay([(values[..., 0], opacity), *colours], left, top, end_s)


def _logo(path: Path, canvas: Canvas) -> NDArray[np.float32]:
    limit = {"max_pixels": str(_MAX_LOGO_PIXELS)}
    formats = {"format_whitelist": "png_pipe,apng,jpeg_pipe,webp_pipe"}
    try:
        # Opened with no name, from which FFmpeg would guess at a numbered series of files.
        with (
            path.open("rb") as named,
            open(named.fileno(), "rb", closefd=False) as file,
            av.open(file, "r", options=limit, container_options=formats) as container,
        ):
            container.streams.video[0].codec_context.options = limit
            frame = next(container.decode(video=0))
            rgba = frame.to_ndarray(format="rgba")
    except (av.FFmpegError, OSError, StopIteration) as error:
        raise BadInput("The logo is not a readable PNG, JPEG or WebP of at most 36 megapixels.") from error
    side = min(canvas.width, canvas.height)
    scale = min(0.3 * side / frame.width, 0.14 * side / frame.height)
    size = max(_even(frame.width * scale), 2), max(_even(frame.height * scale), 2)
    # Weighted by opacity first, or the colour of clear pixels would bleed into the edges.
    small = cv2.resize(cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA), size, interpolation=cv2.INTER_AREA)
    return np.asarray(small / 255, np.float32)


@cache
def _face(name: str, version: int = 0) -> cv2.FontFace:
    """Never freed: OpenCV remembers glyphs by a font's address, and would use them for the next font."""
    return cv2.FontFace(name)


def _font(path: Path | None, text: str) -> cv2.FontFace:
    font = built_in = _face("sans")
    if path is not None:
        name = str(path.absolute())
        if not name.isprintable():  # OpenCV crashes on a name that is not UTF-8.
            raise BadInput("The font's path holds characters that cannot be printed. Rename it.")
        font = _face(name, path.stat().st_mtime_ns)
        # OpenCV falls back on its own font, and reports nothing.
        if np.array_equal(_line(text, font, 24), _line(text, built_in, 24)):
            raise BadInput("The font is not a TrueType or OpenType file, or has none of the title's letters.")
    # OpenCV draws a question mark for a character that it cannot find.
    unknown = _line("?", font, 24)
    lacking = [c for c in dict.fromkeys(text) if c != "?" and np.array_equal(_line(c, font, 24), unknown)]
    if lacking:
        raise FontLacks(
            f"The {'given' if path else 'built-in'} font cannot draw {' '.join(lacking[:8])} in the title. "
            "Reword it."
        )
    return font


def _line(text: str, font: cv2.FontFace, size: int) -> Pixels:
    """White on black, as wide as its ink."""
    sheet = np.zeros((round(size * 1.4), 2 * size * (len(text) + 2)), np.uint8)
    # From the middle, since some scripts run to the left.
    sheet = np.tile(sheet, 2)
    cv2.putText(sheet, text, (sheet.shape[1] // 2, round(size * 1.05)), (255,), font, size, _WEIGHT)
    inked = np.flatnonzero(sheet.any(axis=0))
    return sheet[:, inked[0] : inked[-1] + 1] if len(inked) else sheet[:, :1]


def _wrapped(text: str, font: cv2.FontFace, size: int, width: float) -> list[Pixels]:
    lines: list[str] = []
    for word in text.split():
        if lines and _line(f"{lines[-1]} {word}", font, size).shape[1] <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [_line(line, font, size) for line in lines]


def _title(text: str, font: cv2.FontFace, canvas: Canvas) -> NDArray[np.float32]:
    """White text on a dark plate. It is drawn for a picture 1000 pixels wide or high, then scaled."""
    scale = min(canvas.width, canvas.height) / 1000
    room = 0.84 * canvas.width / scale
    for size in (72, 60, 50, 42):
        lines = _wrapped(text, font, size, room)
        if len(lines) <= _MAX_LINES:
            break
    widest = max(line.shape[1] for line in lines)
    spare = [widest - line.shape[1] for line in lines]
    centred = [np.pad(line, ((0, 0), (s // 2, s - s // 2))) for line, s in zip(lines, spare, strict=True)]
    sheet = np.pad(np.vstack(centred), ((size // 4,) * 2, (size // 2,) * 2))
    scale *= min(room / widest, 1.0)
    shown = max(_even(sheet.shape[1] * scale), 2), max(_even(len(sheet) * scale), 2)
    ink = cv2.resize(sheet, shown, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    return np.dstack([ink, ink, ink, 0.6 + 0.4 * ink])
