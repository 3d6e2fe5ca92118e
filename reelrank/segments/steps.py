"""The second look: a stretch at five steps a second, reduced to a few numbers a step."""

from collections.abc import Iterable
from typing import TypeAlias

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from reelrank.features.motion import MotionMeter
from reelrank.features.movers import MOST_MOVERS, MOVER, find_movers
from reelrank.segments.glances import GLANCE, glance

STEP_S = 0.2
_GLANCE_EVERY = 5

STEP = np.dtype(
    [
        ("since_s", np.float64),  # the frame that this one is compared with
        ("time_s", np.float64),
        ("camera", np.complex64, 2),
        ("shift", np.complex64),  # of the middle of the picture, in its heights
        ("pan", np.float32),  # this and the next: picture heights a second
        ("spread", np.float32),
        ("changed_share", np.float32),
        ("recoloured_share", np.float32),
        ("movers", MOVER, MOST_MOVERS),
    ]
)

Watched: TypeAlias = tuple[NDArray[np.void], NDArray[np.void]]
"""Steps, and the glances taken along with them."""


def watch(pictures: Iterable[tuple[float, MatLike]], settled_s: float) -> Watched:
    """The steps between timed pictures, and a glance at one picture in every few.

    It stops at the first plain cut after `settled_s`.
    """
    steps, glances = [], []
    pictures = iter(pictures)
    since_s, first = next(pictures, (0.0, None))
    if first is None:
        return np.empty(0, STEP), np.empty(0, GLANCE)
    meter, colours, unit_px = MotionMeter(first), _colours(first), first.shape[0]
    for index, (time_s, picture) in enumerate(pictures):
        motion, colours_before, colours = meter.advance(picture), colours, _colours(picture)
        (cos, _, right), (sin, _, down) = motion.camera
        per_s = 1 / (unit_px * (time_s - since_s))
        step = (
            since_s,
            time_s,
            (complex(cos, sin), complex(right, down) / unit_px),
            motion.shift_px / unit_px,
            motion.pan_px * per_s,
            motion.spread_px * per_s,
            cv2.countNonZero(motion.changed) / motion.changed.size,
            cv2.norm(colours, colours_before, cv2.NORM_L1) / 2,
            find_movers(motion.changed),
        )
        steps.append(np.array(step, STEP))
        if index % _GLANCE_EVERY == 0:
            glances.append(glance(time_s, picture))
        if since_s >= settled_s and plain_cuts(steps[-1]):
            break
        since_s = time_s
    return np.array(steps, STEP), np.array(glances, GLANCE)


def plain_cuts(steps: NDArray[np.void]) -> NDArray[np.bool_]:
    """A cut changes the colours, which a pan does not, and the shapes, which the light does not."""
    return np.asarray((steps["recoloured_share"] > 0.4) & (steps["changed_share"] > 0.3))


def _colours(picture: MatLike) -> MatLike:
    sampled = cv2.resize(picture, (80, 60), interpolation=cv2.INTER_NEAREST)
    return cv2.calcHist([sampled], [0, 1, 2], None, [6] * 3, [0, 256] * 3).ravel() / (80 * 60)
