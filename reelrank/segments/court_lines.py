"""The painted lines of a court, which every racquet sport has on every surface."""

from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

_WIDER_THAN_A_LINE = np.ones((5, 5), np.uint8)
_CONTRAST_LEVELS = 10


class Lines(NamedTuple):
    """Total lengths of straight line, in sides of a square with the picture's area."""

    across: float
    """Level lines: baselines, service lines, the net."""

    along: float
    """All the others."""

    receding: float
    """Steep lines that run towards a point above the picture, as from high behind a baseline."""


def find_lines(picture: MatLike) -> Lines:
    height, width = picture.shape[:2]
    side = (height * width) ** 0.5
    found = cv2.HoughLinesP(_paint(picture), 1, np.pi / 90, 22, minLineLength=0.11 * side, maxLineGap=3)
    if found is None:
        return Lines(0, 0, 0)
    x0, y0, x1, y1 = found.reshape(-1, 4).T.astype(float)
    lengths = np.hypot(x1 - x0, y1 - y0) / side
    slope_deg = np.degrees(np.arctan2(abs(y1 - y0), abs(x1 - x0)))
    level, steep = slope_deg < 7, slope_deg > 38
    # Where each line, carried on, crosses a row half a picture above the top.
    aim = x0 + (x1 - x0) * (-height / 2 - y0) / np.where(level, 1, y1 - y0)
    lean = (x1 - x0) * (y1 - y0)
    receding = (
        steep & (abs(aim - width / 2) < 0.6 * side) & ((slope_deg < 86) | (abs(x0 - width / 2) < 0.3 * side))
    )
    left, right = lengths[receding & (lean < 0)].sum(), lengths[receding & (lean > 0)].sum()
    return Lines(lengths[level].sum(), lengths[~level].sum(), lengths[receding].sum() - abs(left - right) / 2)


def _paint(picture: MatLike) -> MatLike:
    """Thin bright ridges on plain ground. Crowds, lettering and foliage have ridges too, but packed close."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    ground = cv2.morphologyEx(grey, cv2.MORPH_OPEN, _WIDER_THAN_A_LINE)
    ridge = cv2.subtract(grey, ground)
    roughness = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, _WIDER_THAN_A_LINE)
    _, bright = cv2.threshold(ridge, _CONTRAST_LEVELS, 255, cv2.THRESH_BINARY)
    # Only the crest, or a thick line would count several times over.
    crest = ridge > cv2.dilate(ridge, np.ones((3, 3), np.uint8)) // 2
    paint = (bright > 0) & crest & (ridge > roughness // 2) & (cv2.blur(bright, (11, 11)) < 125)
    return paint.view(np.uint8)
