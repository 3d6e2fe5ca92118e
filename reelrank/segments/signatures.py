"""A few bytes that tell whether two segments look alike. `reelrank.moments` compares them."""

import cv2
import numpy as np

from reelrank.moments import ACTION_GRID, COLOUR_GRID
from reelrank.segments.court_view import CALM_PAN
from reelrank.segments.glances import LAYOUT_SIZE
from reelrank.segments.takes import Take

_FULL_CELL = 0.02
"""The area of movers, in squares of the picture's height, at which a cell's byte is full."""


def signature(take: Take, aspect: float) -> bytes:
    """The mean colours, and where things move. Before a tripod, only that tells one run from the next."""
    if not len(steps := take.steps):
        return b""
    layout = take.glances["layout"].mean(axis=0).reshape(*LAYOUT_SIZE[::-1], 3)
    colours = cv2.resize(layout, COLOUR_GRID[::-1], interpolation=cv2.INTER_AREA)
    # Under a moving camera, where things move in the picture says little.
    stillness = np.interp(steps["pan"], (CALM_PAN / 2, 3 * CALM_PAN), (1, 0))
    movers, areas = steps["movers"].ravel(), (steps["movers"]["area"] * stillness[:, np.newaxis]).ravel()
    rows, columns = ACTION_GRID
    # Shared between the nearest cells, so that a pixel more or less changes little.
    down = (1 - abs(rows * movers["place"].imag - 0.5 - np.arange(rows)[:, np.newaxis])).clip(min=0)
    across = (
        1 - abs(columns / aspect * movers["place"].real - 0.5 - np.arange(columns)[:, np.newaxis])
    ).clip(min=0)
    action = 255 * np.sqrt((down * areas) @ across.T / (len(steps) * _FULL_CELL))
    return np.r_[colours.ravel().clip(min=1), action.ravel().clip(max=255)].round().astype(np.uint8).tobytes()
