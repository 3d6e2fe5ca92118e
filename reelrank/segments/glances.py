"""What a single frame shows: its layout, its ground and its lines."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from reelrank.records import Floats, Span
from reelrank.segments.court_lines import find_lines

SAME_VIEW_LEVELS = 9.0
"""Layouts nearer than this come from one camera, framed one way."""

TOP_SHARE = 0.65
"""Of the picture's height. The filmer's own feet, skis or board stay below it."""

LAYOUT_SIZE = (8, 6)
_SKETCH_SIZE = (64, 36)
_SAME_COLOUR_LEVELS = 22

GLANCE = np.dtype(
    [
        ("time_s", np.float64),
        ("layout", np.uint8, 3 * LAYOUT_SIZE[0] * LAYOUT_SIZE[1]),
        ("sketch", np.uint8, _SKETCH_SIZE[::-1]),  # in grey, fine enough to show a score graphic
        ("ground", np.uint8, 3),  # the dominant colour where a court would lie
        ("ground_share", np.float32),
        ("across", np.float32),  # this and the next two: see `Lines`
        ("along", np.float32),
        ("receding", np.float32),
        ("edges", np.float32, (3, 2)),  # the usual and the strong: of all, of the top, and at half the size
    ]
)


def glance(time_s: float, picture: MatLike) -> NDArray[np.void]:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    sketch = cv2.resize(grey, _SKETCH_SIZE, interpolation=cv2.INTER_AREA)
    half = cv2.pyrDown(grey)
    edges = [_edge_levels(part) for part in (half, half[: int(TOP_SHARE * len(half))], cv2.pyrDown(half))]
    return np.array(
        (time_s, _layout(picture), sketch, *dominant_colour(picture), *find_lines(picture), edges), GLANCE
    )


def _edge_levels(grey: MatLike) -> NDArray[np.intp]:
    """The median of the Laplacian's size, and what one pixel in two hundred reaches."""
    sizes = cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S))
    below = cv2.calcHist([sizes], [0], None, [256], [0, 256]).cumsum()
    return np.asarray(below.searchsorted((0.5 * sizes.size, 0.995 * sizes.size)))


def _layout(picture: MatLike) -> NDArray[np.uint8]:
    """A thumbnail so small that players vanish from it, and one camera's view stays the same."""
    columns, rows = LAYOUT_SIZE
    sampled = cv2.resize(picture, (8 * columns, 8 * rows), interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(sampled, LAYOUT_SIZE, interpolation=cv2.INTER_AREA), np.uint8).ravel()


def layout_distances(glances: NDArray[np.void], others: NDArray[np.void]) -> Floats:
    """From each glance to the nearest of the others, in levels of colour."""
    layouts, known = (rows["layout"].astype(np.float32) for rows in (glances, others))
    matches = cv2.BFMatcher(cv2.NORM_L1).match(layouts, known)
    return np.array([match.distance / known.shape[1] for match in matches])


def layout_changes(glances: NDArray[np.void]) -> Floats:
    """From each glance to the next, in levels of colour."""
    return np.asarray(abs(np.diff(glances["layout"].astype(np.float32), axis=0)).mean(axis=1), np.float64)


def same_colour(colours: MatLike, colour: MatLike) -> NDArray[np.bool_]:
    return np.asarray(
        abs(np.subtract(colours, colour, dtype=np.float32)).max(axis=-1) < 1.5 * _SAME_COLOUR_LEVELS
    )


def dominant_colour(picture: MatLike) -> tuple[NDArray[np.uint8], float]:
    """The commonest colour of the picture's lower middle, and the share of that area which has it."""
    height, width = picture.shape[:2]
    floor = picture[int(0.35 * height) : int(0.95 * height), int(0.15 * width) : int(0.85 * width)]
    colours = cv2.resize(floor, (24, 12), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    planes = colours.T.astype(np.int16)
    shares = (abs(planes[:, ::11, None] - planes[:, None]).max(axis=0) < _SAME_COLOUR_LEVELS).mean(axis=1)
    return np.asarray(colours[11 * shares.argmax()], np.uint8), float(shares.max())


def spans_of(times_s: Floats, chosen: NDArray[np.bool_], *, bridge_s: float) -> list[Span]:
    """The runs of two chosen glances or more, each to halfway to the glances around it."""
    edges_s = np.r_[times_s[:1], (times_s[:-1] + times_s[1:]) / 2, times_s[-1:]].tolist()
    rows = np.flatnonzero(chosen)
    runs = np.split(rows, np.flatnonzero((np.diff(rows) > 1) & (np.diff(times_s[rows]) > bridge_s)) + 1)
    return [Span(edges_s[run[0]], edges_s[run[-1] + 1]) for run in runs if len(run) > 1]
