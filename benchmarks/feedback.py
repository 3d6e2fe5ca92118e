"""How fast a taste is learned, and whether it carries to a match that the viewer has not marked."""

import numpy as np

from benchmarks.report import Row, finish, options
from benchmarks.viewers import CALIBRATION, Viewer, panel_ranker
from reelrank import Taste


def main() -> None:
    seed, rows = options(__doc__).parse_args().seed, []
    for kind, expected in CALIBRATION.items():
        runs = [[*Viewer(kind, n, seed).precisions(Taste(panel_ranker(), "subspace"), 4)] for n in range(840)]
        measured = np.mean(runs, axis=0)[[0, 4]]
        for name, figure, wanted in zip(("no feedback", "Algorithm 1"), measured, expected, strict=True):
            rows.append(
                Row(f"{kind}: {name}", f"{figure:.3f}", f"{wanted} ± 0.03", abs(figure - wanted) <= 0.03)
            )
    finish(rows)


if __name__ == "__main__":
    main()
