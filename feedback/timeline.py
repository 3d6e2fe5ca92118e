"""The shapes of a match's timeline, as SVG paths in a box of WIDTH by HEIGHT."""

import math
from bisect import bisect_left, bisect_right
from itertools import pairwise

import numpy as np

from reelrank.records import Floats

WIDTH, HEIGHT = 1000, 100


def highlight_curve(spans_s: Floats, scores: Floats, left_out_s: Floats, duration_s: float) -> str:
    """A smooth line through each rally's score. It falls to nothing in long waits and where left out."""
    if not len(scores):
        return ""
    xs = spans_s.mean(axis=1) * WIDTH / duration_s
    reach = max(float(np.median(np.diff(xs))) if len(xs) > 1 else WIDTH / 2, 4.0)
    edges: list[float] = np.sort(left_out_s * WIDTH / duration_s, axis=None).tolist()
    points = list(zip(xs.tolist(), scores.tolist(), strict=True))
    for x, following in pairwise([-np.inf, *xs.tolist(), np.inf]):
        between = edges[bisect_right(edges, x) : bisect_left(edges, following)]
        if following - x > 3 * reach:
            between += [x + reach, following - reach]
        points += [(min(max(low, 0.0), WIDTH), 0.0) for low in between if math.isfinite(low)]

    path, last_x, last_y = [f"M0 {HEIGHT}"], 0.0, float(HEIGHT)
    for x, score in sorted(points):
        y, middle = HEIGHT * (1 - 0.94 * score), (last_x + x) / 2
        path.append(f"C{middle:.1f} {last_y:.1f} {middle:.1f} {y:.1f} {x:.1f} {y:.1f}")
        last_x, last_y = x, y
    return "".join(path)


def bars(spans_s: Floats, duration_s: float) -> str:
    """One full-height bar per span, never too thin to see."""
    return "".join(
        f"M{start:.1f} 0h{max(end - start, 1.5):.1f}V{HEIGHT}H{start:.1f}z"
        for start, end in (spans_s * WIDTH / duration_s).tolist()
    )
