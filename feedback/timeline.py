"""The shapes of a match's timeline, as SVG paths in a box of WIDTH by HEIGHT."""

import numpy as np

from reelrank.records import Floats

WIDTH, HEIGHT = 1000, 100


def highlight_curve(spans_s: Floats, scores: Floats, duration_s: float) -> str:
    """A smooth line through each rally's score, which falls to nothing across a long break."""
    if not len(scores):
        return ""
    xs = spans_s.mean(axis=1) * WIDTH / duration_s
    reach = max(float(np.median(np.diff(xs))) if len(xs) > 1 else WIDTH / 2, 4.0)
    points = [(max(xs[0] - reach, 0.0), 0.0)]
    for x, score, following in zip(xs.tolist(), scores.tolist(), [*xs[1:].tolist(), np.inf], strict=True):
        points.append((x, score))
        if following - x > 3 * reach:
            points += [(min(x + reach, WIDTH), 0.0), (min(following - reach, WIDTH), 0.0)]

    path, last_x, last_y = [f"M0 {HEIGHT}"], 0.0, float(HEIGHT)
    for x, score in points:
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
