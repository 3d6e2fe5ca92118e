"""Makes a reel's frames from a source's: framed, faded, and under the title and the logo."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import av
import cv2
import numpy as np

from reelrank.errors import UnusableVideo
from reelrank.media.conform import conformed_frames
from reelrank.media.mp4 import TIME_BASE
from reelrank.records import Span
from reelrank.reels.reel import one_line
from reelrank.reels.render.canvas import Canvas
from reelrank.reels.render.following import follow
from reelrank.reels.render.options import Options
from reelrank.reels.render.overlays import BLACK, Overlay, Planes
from reelrank.reels.render.pieces import Piece, seconds
from reelrank.timecode import timecode

_SAME_SHAPE = 0.015
"""A picture this near to the reel's shape is stretched to it, which shows less than a thin bar."""


@dataclass(frozen=True)
class Painter:
    canvas: Canvas
    options: Options
    overlays: Sequence[Overlay]

    def untouched(self, piece: Piece) -> Span:
        """The part of a piece, on its source's clock, that nothing is drawn over. It may be empty."""
        fade_s = piece.fade_s(self.options.fade_s)
        covered_s = max((overlay.end_s for overlay in self.overlays), default=0.0) - piece.place.start_s
        return Span(piece.span.start_s + max(fade_s, covered_s), piece.span.end_s - fade_s)

    def frames(self, piece: Piece, span: Span) -> Iterator[av.VideoFrame]:
        """The frames of a part of a piece, timed in the reel."""
        size, reframe = self._framing(piece)
        place, fade_s = piece.place, piece.fade_s(self.options.fade_s)
        frame = None
        for frame in conformed_frames(piece.source, *size, span):
            pts = max((frame.pts or 0) + piece.shift, 0)
            time_s = seconds(pts)
            middle_s = time_s + 0.5 / piece.rate_hz
            light = min(middle_s - place.start_s, place.end_s - middle_s) / fade_s if fade_s else 1.0
            shown = [overlay for overlay in self.overlays if time_s < overlay.end_s]
            if reframe or shown or light < 1:
                planes = _planes(frame)
                planes = reframe(planes, frame.time) if reframe else planes
                frame = _painted(planes, max(light, 0.0), shown, time_s)
            frame.time_base, frame.pts = TIME_BASE, pts
            yield frame
        if frame is None:
            name = one_line(piece.clip.title) or "A clip"
            raise UnusableVideo(
                f"{name} cannot be decoded: its video is damaged at {timecode(span.start_s)}."
            )

    def _framing(self, piece: Piece) -> tuple[tuple[int, int], Callable[[Planes, float], Planes] | None]:
        """The size to decode at, and what puts such a frame on the canvas, if it does not fill it."""
        size = self.canvas.width, self.canvas.height
        own = np.array([piece.source.width, piece.source.height])
        scales = size / own
        if scales.max() / scales.min() < 1 + _SAME_SHAPE:
            return size, None
        crops, axis = self.options.shape != "original", int(scales.argmin())
        scale = scales.max() if crops else scales.min()
        # Only the window is enlarged, and only after it has been cut out.
        decoded = np.maximum(np.rint(own * (min(scale, 1) if crops else scale) / 2).astype(int) * 2, 2)
        steps = decoded / (own * scale) if crops else np.ones(2)
        pan = follow(piece, scales.min() / scales.max(), axis) if crops else None

        def reframe(planes: Planes, time_s: float) -> Planes:
            corner = np.zeros(2) if pan else (decoded - size) // 4 * 2.0
            if pan:
                corner[axis] = pan.at(time_s) * decoded[axis] - size[axis] * steps[axis] / 2
            edge = cv2.BORDER_REPLICATE if pan else cv2.BORDER_CONSTANT
            # Placed between pixels, so that a slow pan does not move in jerks.
            warped = (
                cv2.warpAffine(
                    plane,
                    np.c_[np.diag(steps), corner / part + (steps - 1) / 2],
                    (size[0] // part, size[1] // part),
                    flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
                    borderMode=edge,
                    borderValue=(black,),
                )
                for plane, part, black in zip(planes, (1, 2, 2), BLACK, strict=True)
            )
            return [np.asarray(plane, np.uint8) for plane in warped]

        return (int(decoded[0]), int(decoded[1])), reframe


def _planes(frame: av.VideoFrame) -> Planes:
    """Copies, since the decoder may still predict from the frame itself."""
    return [
        np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width].copy()
        for plane in frame.planes
    ]


def _painted(planes: Planes, light: float, overlays: Sequence[Overlay], time_s: float) -> av.VideoFrame:
    if light < 1:
        for plane, black in zip(planes, BLACK, strict=True):
            cv2.convertScaleAbs(plane, plane, light, black * (1 - light))
    for overlay in overlays:
        overlay.draw(planes, time_s)
    stacked = np.concatenate([plane.ravel() for plane in planes]).reshape(-1, planes[0].shape[1])
    return av.VideoFrame.from_ndarray(stacked, "yuv420p")
