"""Times whole processes on a joined match: `reelrank rank` beside PySceneDetect's content detector."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from benchmarks.footage import Tally, join_match
from benchmarks.report import Row, data_folder, finish, options
from benchmarks.through_the_page import page_rows
from reelrank.features.audio import warm_up
from reelrank.records import Span

GOAL_SPEED_UP = 3


@dataclass(frozen=True)
class Run:
    output: str
    wall_s: float
    processor_s: float

    def __str__(self) -> str:
        return f"{self.wall_s:.1f} s ({self.processor_s:.1f} s of processor time)"


def run(program: str, *arguments: str | Path) -> Run:
    command = [Path(sys.executable).with_name(program), *arguments]
    started_s, used_s = time.perf_counter(), _processor_s()
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return Run(output, time.perf_counter() - started_s, _processor_s() - used_s)


def _processor_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    args = parser.parse_args()
    data = data_folder(args)
    if not find_spec("scenedetect"):
        raise SystemExit("This benchmark needs PySceneDetect: pip install -e '.[bench]'")

    # Compiling librosa's kernels is part of installing, not of a run.
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.mp4")
        true = join_match(data, path, ["--minutes", args.minutes, "--seed", args.seed])
        ours = run("reelrank", "rank", path, "--json")
        theirs = run("scenedetect", "--quiet", "--input", path, "detect-content")
        in_the_browser = page_rows(path, ours.wall_s)

    ranking = json.loads(ours.output)
    tally = Tally.of([Span(found["start_s"], found["end_s"]) for found in ranking["segments"]], true)
    speed_up = theirs.wall_s / ours.wall_s
    finish(
        [
            Row("Length of the match", f"{ranking['duration_s'] / 60:.1f} minutes"),
            Row("reelrank rank", str(ours)),
            Row("PySceneDetect, cuts only", str(theirs)),
            Row("Times as fast", f"{speed_up:.2f}", f"over 1 (goal: {GOAL_SPEED_UP})", speed_up > 1),
            Row("Rally F1 of that run", str(tally), "0.95", tally.f1 >= 0.95),
            *in_the_browser,
        ]
    )


if __name__ == "__main__":
    main()
