"""Rally F1 at an overlap of 0.5, on real clips and joined matches, beside two baselines."""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import reelrank
from benchmarks.footage import HELD_OUT_BETWEEN, HELD_OUT_COURTS, Clip, Tally, clips, join_match, kind
from benchmarks.report import Row, data_folder, finish, options
from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.records import FEATURES, Span
from reelrank.sample import make_sample
from reelrank.segments.glances import dominant_colour, same_colour

TARGET_F1 = 0.95


@dataclass(frozen=True)
class Result:
    ours: Tally
    whole_clip: Tally
    colour: Tally


def by_dominant_colour(path: Path) -> list[Span]:
    """The paper's method: a rally is two seconds or more in which the video's commonest colour prevails."""
    step_s = 0.5
    seen = [dominant_colour(frame.colour(90)) for frame in frames(probe(path), step_s=step_s, rough=True)]
    colours, shares = map(np.array, zip(*seen, strict=True))
    court = max((same_colour(colours, colour) & (shares >= 0.4) for colour in colours), key=np.count_nonzero)
    edges_s = step_s * np.flatnonzero(np.diff(np.r_[False, court, False])).reshape(-1, 2)
    return [Span(start_s, end_s) for start_s, end_s in edges_s if end_s - start_s >= 2]


def measure(path: Path, true: Sequence[Span]) -> Result:
    analysis = reelrank.analyse(path)
    methods = (analysis.segments, [Span(0, analysis.duration_s)], by_dominant_colour(path))
    result = Result(*(Tally.of(found, true) for found in methods))
    if not result.ours.right == result.ours.found == result.ours.true:
        found = ", ".join(f"{span.start_s:.1f}-{span.end_s:.1f}" for span in analysis.segments)
        print(f"{path.name}: {result.ours}, found [{found}]", file=sys.stderr)
    return result


def f1_row(name: str, results: Sequence[Result], *, has_target: bool = False) -> Row:
    ours = sum((result.ours for result in results), Tally())
    whole_clip = sum((result.whole_clip for result in results), Tally())
    colour = sum((result.colour for result in results), Tally())
    figure = f"{ours}; whole clip {whole_clip.f1:.2f}; dominant colour {colour.f1:.2f}"
    return Row(name, figure, str(TARGET_F1), ours.f1 >= TARGET_F1) if has_target else Row(name, figure)


def clip_rows(split: str, chosen: Sequence[Clip]) -> list[Row]:
    measured = [(clip, measure(clip.path, clip.rallies)) for clip in chosen]
    broadcast = [result for clip, result in measured if kind(clip) == "Broadcast"]
    mixed = [result for clip, result in measured if kind(clip) == "Broadcast" and not clip.only_play]
    amateur = [result for clip, result in measured if kind(clip) == "Amateur and fixed"]
    others = [result for clip, result in measured if kind(clip) == "Other sports"]
    false = f"{sum(r.ours.found for r in others)}; dominant colour {sum(r.colour.found for r in others)}"
    return [
        f1_row(f"{split}: {len(broadcast)} broadcast clips", broadcast, has_target=True),
        f1_row(f"{split}: the {len(mixed)} of those that are not all play", mixed),
        f1_row(f"{split}: {len(amateur)} amateur and fixed-camera clips", amateur),
        Row(f"{split}: rallies in {len(others)} clips of other sports", false),
    ]


def match_row(split: str, data: Path, arguments: Sequence[object]) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.mp4")
        true = join_match(data, path, ["--minutes", 10, "--block-minutes", 10, "--height", 360, *arguments])
        return f1_row(f"{split}: a joined match", [measure(path, true)], has_target=True)


def sample_rows(seed: int) -> list[Row]:
    """The drawn match is the only footage whose serves and turns are known exactly."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sample.mp4")
        true = make_sample(path, seed=seed).rallies
        analysis = reelrank.analyse(path)
    found = analysis.segments
    whole = sum(
        any(s.playback.start_s <= rally.span.start_s and rally.span.end_s <= s.playback.end_s for s in found)
        for rally in true
    )
    turns = np.nansum(analysis.features[:, FEATURES.index("dsr")] * [s.length_s for s in found])
    replays = Tally.of([r for s in found for r in s.replays], [r.replay for r in true if r.replay])
    return [
        Row("Sample match: rallies", str(Tally.of(found, [rally.span for rally in true]))),
        Row("Sample match: replays", str(replays)),
        Row("Sample match: playback holds the whole rally", f"{whole} of {len(true)}"),
        Row("Sample match: direction changes", f"{turns:.0f} for {sum(r.direction_changes for r in true)}"),
    ]


def main() -> None:
    args = options(__doc__).parse_args()
    data = data_folder(args)
    labelled = clips(data)
    held_out_files = ["--court", *HELD_OUT_COURTS, "--between", *HELD_OUT_BETWEEN]
    finish(
        [
            *clip_rows("Tuning", [clip for clip in labelled if not clip.held_out]),
            match_row("Tuning", data, ["--seed", args.seed]),
            *clip_rows("Held out", [clip for clip in labelled if clip.held_out]),
            match_row("Held out", data, ["--seed", args.seed, *held_out_files]),
            *sample_rows(args.seed),
        ]
    )


if __name__ == "__main__":
    main()
