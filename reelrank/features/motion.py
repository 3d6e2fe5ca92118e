"""How the camera and the picture move between two frames, measured from pixels."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from reelrank.records import Floats

_BLOCK_PX = 8
_MOST_BLOCKS = 48
_CHANGED_LEVELS = 16
_FEWEST_CORNERS = 8
_IN_PLACE = 0.75
"""Pictures that correlate this well lie on top of each other."""

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.05)


@dataclass(frozen=True, eq=False)
class Motion:
    camera: Floats
    """The 2 by 3 map that carries a still point of the earlier frame to its pixel in the later."""

    pan_px: float
    """How far the camera's motion carries the corners of the picture; infinite if it cannot be followed."""

    shift_px: complex
    """How far the middle of the picture moves, as x + iy. It is estimated even where `camera` is not."""

    changed: MatLike
    """255 where the later frame differs from the earlier once the camera's motion is taken out."""

    spread_px: float
    """MPEG-7 motion activity: the standard deviation of the lengths of the blocks' motion vectors."""


class MotionMeter:
    """Compares each BGR frame with the one before it."""

    def __init__(self, first: MatLike) -> None:
        self._picture = first
        self._grey = cv2.cvtColor(first, cv2.COLOR_BGR2GRAY)
        self._half = cv2.pyrDown(self._grey)
        height, width = self._grey.shape
        self._corners = np.array([[0, 0], [width, 0], [0, height], [width, height]])
        self._grid = (max(1, width // _BLOCK_PX), max(1, height // _BLOCK_PX))
        self._blocks = (np.indices(self._grid).T.reshape(-1, 2) + 0.5) * _BLOCK_PX

    def advance(self, picture: MatLike) -> Motion:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        half = cv2.pyrDown(grey)
        found = _camera(self._half, half)
        camera = np.eye(2, 3) if found is None else found
        pan_px = float(_travel_px(camera, self._corners).mean())
        changed = self._changed(picture, grey, camera, pan_px)
        spread_px = self._spread_px(half, camera, changed)
        if found is None:
            motion = Motion(camera, np.inf, 2 * _rough_shift_px(self._half, half), changed, spread_px)
        else:
            middle = self._corners.mean(axis=0)
            motion = Motion(camera, pan_px, complex(*(camera @ (*middle, 1) - middle)), changed, spread_px)
        self._picture, self._grey, self._half = picture, grey, half
        return motion

    def _changed(self, picture: MatLike, grey: MatLike, camera: Floats, pan_px: float) -> MatLike:
        before = self._picture
        if pan_px > 0.25:
            # What the camera has just brought into view is compared with itself.
            size = grey.shape[::-1]
            before = cv2.warpAffine(before, camera, size, picture.copy(), borderMode=cv2.BORDER_TRANSPARENT)
        blue, green, red = cv2.split(cv2.absdiff(before, picture))
        # Sharp edges flicker with the codec and with any error in the camera's motion.
        edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _NEIGHBOURS)
        allowed = cv2.convertScaleAbs(edges, alpha=min(0.7, 0.25 + 0.1 * pan_px), beta=_CHANGED_LEVELS)
        return cv2.compare(cv2.max(cv2.max(blue, green), red), allowed, cv2.CMP_GT)

    def _spread_px(self, half: MatLike, camera: Floats, changed: MatLike) -> float:
        """As in an encoder, a block keeps the camera's vector unless that predicts it badly.

        A bare court has no texture to match, so searching every block would mostly measure noise.
        """
        lengths = _travel_px(camera, self._blocks)
        columns, rows = self._grid
        whole_blocks = changed[: rows * _BLOCK_PX, : columns * _BLOCK_PX]
        moving = np.flatnonzero(cv2.resize(whole_blocks, self._grid, interpolation=cv2.INTER_AREA) > 64)
        if len(moving):
            searched = self._blocks[moving[:: 1 + len(moving) // _MOST_BLOCKS]].astype(np.float32) / 2
            found = 2 * np.linalg.norm(_follow(half, self._half, searched) - searched, axis=1)
            lengths[moving] = np.resize(np.minimum(found, lengths.mean() + 3 * _BLOCK_PX), len(moving))
        return float(lengths.std())


def _travel_px(camera: Floats, points: MatLike) -> Floats:
    shift = points @ (camera[:, :2] - np.eye(2)).T + camera[:, 2]
    return np.asarray(np.hypot(shift[:, 0], shift[:, 1]))


def _rough_shift_px(before: MatLike, after: MatLike) -> complex:
    """By phase correlation, which survives the blur and the leaps that corners do not."""
    small = [cv2.pyrDown(picture).astype(np.float32) for picture in (before, after)]
    # Surf has no corner that lasts, and its peak is noise, though the camera has hardly moved.
    if cv2.matchTemplate(small[0], small[1], cv2.TM_CCOEFF_NORMED).item() > _IN_PLACE:
        return 0j
    shift, _ = cv2.phaseCorrelate(
        small[0], small[1], cv2.createHanningWindow(small[0].shape[::-1], cv2.CV_32F)
    )
    return 2 * complex(*shift)


def _follow(source: MatLike, target: MatLike, points: MatLike) -> MatLike:
    return cv2.calcOpticalFlowPyrLK(
        source, target, points, points.copy(), winSize=(8, 8), maxLevel=3, criteria=_STOP
    )[0]


def _camera(half_before: MatLike, half_after: MatLike) -> Floats | None:
    """The pan, zoom and roll that most corners agree on; players and score graphics are the outliers."""
    corners = cv2.goodFeaturesToTrack(half_before, 48, 0.01, 9)
    if corners is None or len(corners) < _FEWEST_CORNERS:
        return np.eye(2, 3)
    moved = _follow(half_before, half_after, corners)
    camera, agree = cv2.estimateAffinePartial2D(
        2 * corners, 2 * moved, ransacReprojThreshold=1.2, maxIters=100
    )
    # Across a cut, a few corners always agree by chance.
    if camera is None or agree.sum() < _FEWEST_CORNERS or not 0.6 < np.linalg.det(camera[:, :2]) < 1.6:
        return None
    return np.asarray(camera, np.float64)
