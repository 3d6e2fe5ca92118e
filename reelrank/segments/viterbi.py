"""Picks the stretches of a sequence that gain most in sum."""

import numpy as np

from reelrank.records import Floats


def best_stretches(gains: Floats, prices: Floats, pause: int) -> list[tuple[int, int]]:
    """The slices, `pause` steps apart or more, with the most gain less their prices.

    `prices` has two rows: that of starting at each step, and that of ending with it.
    """
    best, starts = [0.0], [-1]
    running, start = -np.inf, 0
    for step, (gain, to_start, to_end) in enumerate(np.vstack([gains, prices]).T.tolist()):
        if (fresh := best[max(step - pause, 0)] - to_start) > running:
            running, start = fresh, step
        running += gain
        starts.append(start if running - to_end > best[-1] else -1)
        best.append(max(running - to_end, best[-1]))
    stretches, end = [], len(gains)
    while end > 0:
        if starts[end] >= 0:
            stretches.append((starts[end], end))
        end = end - 1 if starts[end] < 0 else starts[end] - pause
    return stretches[::-1]
