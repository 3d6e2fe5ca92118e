"""Measures rallies again one by one, as a correction does, beside the whole analysis that found them."""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import reelrank
from benchmarks.footage import join_match
from benchmarks.report import Row, data_folder, finish, options
from reelrank.features.audio import warm_up
from reelrank.media.probe import probe
from reelrank.records import EXTRAS, FEATURES, Floats
from reelrank.remeasure import Groundwork, Remeasurer

NAMES = (*FEATURES, *EXTRAS)
MOST_MEASURED = 40
MOST_OFF = 0.1
"""The mean difference that is allowed, in standard deviations of the feature among the rallies."""

LEAST_SPEED_UP = 20


@dataclass(frozen=True)
class Trial:
    """Times are of the processor."""

    whole: Floats
    again: Floats
    analysis_s: float
    ready_s: float
    each_s: list[float]


def trial(path: Path) -> Trial:
    began_s = time.process_time()
    result = reelrank.analyse(path)
    analysis_s, source, known = time.process_time() - began_s, probe(path), Groundwork.of(result)
    starts_s = [*(each.start_s for each in known.rallies), result.duration_s]
    untils_s = dict(zip(known.rallies, starts_s[1:], strict=True))
    began_s = time.process_time()
    remeasurer = Remeasurer(source, known)
    ready_s, each_s, again = time.process_time() - began_s, [], []
    for rally in result.segments[:MOST_MEASURED]:
        began_s = time.process_time()
        segment, features = remeasurer.measure(rally, untils_s[rally])
        each_s.append(time.process_time() - began_s)
        again.append([*features, *segment.extras])
    whole = np.c_[result.features, result.extras][:MOST_MEASURED]
    return Trial(whole, np.array(again).reshape(whole.shape), analysis_s, ready_s, each_s)


def agreement(footage: str, trials: list[Trial]) -> list[Row]:
    whole, again = np.vstack([each.whole for each in trials]), np.vstack([each.again for each in trials])
    rows = [Row(footage, f"{len(whole)} segments")]
    for name, before, after in zip(NAMES, whole.T, again.T, strict=True):
        both, lost = np.isfinite(before + after), int((np.isnan(before) != np.isnan(after)).sum())
        if both.any():
            off = abs(after - before)[both] / (before[both].std() or 1)
            figure = f"off by {off.mean():.3f} SD, at most {off.max():.2f}; {lost} measured only once"
            target = f"{MOST_OFF} SD" if name in FEATURES else ""
            rows.append(Row(f"  {name}", figure, target, not target or bool(off.mean() <= MOST_OFF)))
    return rows


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--match", type=Path, help="a video to use in place of a joined match")
    args = parser.parse_args()
    data = data_folder(args)
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        if not (path := args.match):
            join_match(
                data, path := Path(folder, "match.mp4"), ["--minutes", args.minutes, "--seed", args.seed]
            )
        match = trial(path)
    clips = {
        footage: [trial(path) for name in names for path in sorted((data / "footage" / name).glob("*.mp4"))]
        for footage, names in {"Real rallies": ("tennis_cuts", "fixed_camera"), "Action": ("action",)}.items()
    }
    rally_s = float(np.median(match.each_s))
    speed_up = match.analysis_s / rally_s
    finish(
        [
            Row("The whole analysis", f"{match.analysis_s:.1f} s of processor time"),
            Row("Getting ready, once", f"{match.ready_s:.2f} s"),
            Row("One rally", f"{rally_s:.2f} s, at most {max(match.each_s):.2f} s"),
            Row("Times as fast", f"{speed_up:.0f}", str(LEAST_SPEED_UP), speed_up >= LEAST_SPEED_UP),
            *agreement("The match", [match]),
            *(row for footage, trials in clips.items() for row in agreement(footage, trials)),
        ]
    )


if __name__ == "__main__":
    main()
