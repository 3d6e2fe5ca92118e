"""Finds the people in a picture as what has changed against the court."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

MOST_MOVERS = 8
MOVER = np.dtype(
    [("place", np.complex64), ("height", np.float32), ("width", np.float32), ("area", np.float32)]
)
"""In picture heights. A place is x + iy, so that the camera's pan, zoom and roll are a * place + b."""

_SPECK = np.ones((2, 2), np.uint8)
_LIMB_GAP = np.ones((7, 5), np.uint8)
_SHORTEST_PX = 7
_BODY_SHARE = 0.4
"""A column that is filled less than this share of the fullest holds a shadow, a racquet or an arm."""


def find_movers(changed: MatLike) -> NDArray[np.void]:
    """The largest patches of change, largest first, padded with zeros to `MOST_MOVERS`."""
    solid = cv2.morphologyEx(changed, cv2.MORPH_OPEN, _SPECK)
    outlines, _ = cv2.findContours(cv2.dilate(solid, _LIMB_GAP), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    # Much wider than tall is a banner or a caption; much taller than wide, a post or a line.
    boxes = [
        (x, y, width, height)
        for x, y, width, height in map(cv2.boundingRect, outlines)
        if (body_px := height - len(_LIMB_GAP) + 1) >= _SHORTEST_PX and body_px / 8 < width < 4 * body_px
    ]
    unit_px = changed.shape[0]
    found = []
    for x, y, width, height in sorted(boxes, key=lambda box: -box[2] * box[3])[: MOST_MOVERS + 2]:
        place, *sides, area = _body(solid[y : y + height, x : x + width] > 0)
        found.append(((place + complex(x, y)) / unit_px, *np.divide(sides, unit_px), area / unit_px**2))
    largest = sorted(found, key=lambda mover: -mover[-1])[:MOST_MOVERS]
    return np.array(largest + [(0, 0, 0, 0)] * (MOST_MOVERS - len(largest)), MOVER)


def _body(patch: NDArray[np.bool_]) -> tuple[complex, int, int, int]:
    """The centre, height, width and area of what stands upright in a patch. Shadows lie flat."""
    filled = patch.sum(axis=0)
    left, right = np.flatnonzero(filled >= _BODY_SHARE * filled.max())[[0, -1]]
    rows = patch[:, left : right + 1].sum(axis=1)
    top, bottom = np.flatnonzero(rows)[[0, -1]]
    weights, area = filled**2, rows.sum()
    centre = complex(weights @ np.arange(len(filled)) / weights.sum(), rows @ np.arange(len(rows)) / area)
    return centre, bottom - top + 1, right - left + 1, area
