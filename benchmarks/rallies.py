"""Rally F1 at an overlap of 0.5, on real clips, joined matches and drawn ones, beside two baselines."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

import reelrank
from benchmarks.finding import Result, cut_off_row, f1_row, measure, muted
from benchmarks.footage import (
    HELD_OUT_BETWEEN,
    HELD_OUT_COURTS,
    Clip,
    Tally,
    clips,
    join_match,
    kind,
    overlap,
)
from benchmarks.report import Row, data_folder, finish, options
from benchmarks.splicing import splice
from reelrank import weights
from reelrank.records import Span
from reelrank.sample import SampleTruth, make_fixed_match, make_sample

BROADCAST_F1, FIXED_F1 = 0.95, 0.90
TOP = 20

SPLICED_COURT = "tennis_court/paris_indoor_rally_13s.mp4"
SPLICED_ADVERTS = (
    "padel/promo_montage_no_rally_portrait.mp4",
    "action/ski_park_jumps_rails_portrait.mp4",
    "badminton/jakarta_singles_with_audio_10s.mp4",
    "non_racquet/football_broadcast_attack.mp4",
)
"""The third is a trailer for another match."""

JINGLE = "action/parkour_edit_square_60s.mp4"
FIRST_UNTUNED_SEED = 100
"""Drawn matches with lower seeds were used in tuning."""


def measure_clip(clip: Clip) -> Result:
    return measure(clip.path, clip.rallies, racquet=kind(clip) != "Other sports")


def clip_rows(labelled: Sequence[Clip]) -> Iterator[Row]:
    measured = [(clip, measure_clip(clip)) for clip in labelled]
    for split, held_out in (("Tuning", False), ("Held out", True)):
        own = [(clip, result) for clip, result in measured if clip.held_out == held_out]
        of = {name: [r for c, r in own if kind(c) == name] for name in ("Broadcast", "Fixed", "Amateur")}
        mixed = [result for clip, result in own if kind(clip) == "Broadcast" and not clip.only_play]
        yield f1_row(f"{split}: {len(of['Broadcast'])} broadcast clips", of["Broadcast"], BROADCAST_F1)
        yield f1_row(f"{split}: the {len(mixed)} of those that are not all play", mixed)
        yield f1_row(f"{split}: {len(of['Fixed'])} fixed-camera clips", of["Fixed"], FIXED_F1)
        yield f1_row(f"{split}: {len(of['Amateur'])} hand-held and coaching clips", of["Amateur"])
        yield other_sports_row(split, [r for c, r in own if kind(c) == "Other sports"], has_target=True)
    yield cut_off_row(
        "Broadcast and fixed clips", [r for c, r in measured if kind(c) in ("Broadcast", "Fixed")]
    )

    with patch.dict(os.environ, {weights.SETTING: "none"}):
        measured = [(clip, measure_clip(clip)) for clip in labelled if clip.held_out]
    split = "Held out, no image model"
    yield f1_row(f"{split}: racquet clips", [r for c, r in measured if kind(c) != "Other sports"])
    yield other_sports_row(split, [r for c, r in measured if kind(c) == "Other sports"], has_target=False)


def other_sports_row(split: str, results: Sequence[Result], *, has_target: bool) -> Row:
    false, general = sum(r.ours.found for r in results), sum(r.analysis.mode == "general" for r in results)
    figure = (
        f"{false}, and {general} detected as general; dominant colour {sum(r.colour.found for r in results)}"
    )
    name = f"{split}: rallies in {len(results)} clips of other sports"
    return Row(name, figure, "none", not false) if has_target else Row(name, figure)


def joined_rows(data: Path, folder: Path, seed: int) -> Iterator[Row]:
    def joined(name: str, *arguments: object) -> tuple[Path, list[Span]]:
        path, form = folder / f"{name}.mp4", ("--minutes", 10, "--block-minutes", 10, "--height", 360)
        return path, join_match(data, path, [*form, "--seed", seed, *arguments])

    tuning = measure(*joined("tuning"))
    yield f1_row("Tuning: a joined match", [tuning], BROADCAST_F1)
    path, true = joined("held-out", "--court", *HELD_OUT_COURTS, "--between", *HELD_OUT_BETWEEN)
    held_out = measure(path, true)
    yield f1_row("Held out: a joined match of six courts", [held_out], BROADCAST_F1)
    yield f1_row("Held out: the same, mute", [measure(muted(path), true)], BROADCAST_F1)

    footage, recording = data / "footage", folder / "spliced.mp4"
    path, true = joined("one-court", "--court", SPLICED_COURT, "--between", *HELD_OUT_BETWEEN)
    adverts = [footage / name for name in SPLICED_ADVERTS]
    true, splices = splice(path, true, footage / SPLICED_COURT, adverts, footage / JINGLE, recording)
    spliced = measure(recording, true)
    yield f1_row("Held out: with a knock-up, adverts and a drill", [spliced], BROADCAST_F1)
    yield intruders_row("Held out: the same", [(spliced, splices)])
    yield intruders_row("Held out: the same, mute", [(measure(muted(recording), true), splices)])
    yield cut_off_row("Joined matches", [tuning, held_out, spliced])


def intruders_row(name: str, cases: Sequence[tuple[Result, Sequence[Span]]]) -> Row:
    intruders = 0
    for result, breaks in cases:
        best = np.argsort(-reelrank.Ranker().score(result.analysis))[:TOP]
        intruders += sum(
            any(overlap(rally, span) * span.length_s > rally.length_s / 4 for span in breaks)
            for rally in (result.analysis.segments[row] for row in best)
        )
    return Row(f"{name}: breaks in the top {TOP}", str(intruders), "none", not intruders)


def drawn(path: Path, truth: SampleTruth) -> Result:
    """Drawn matches are the only footage whose serves and last shots are known exactly."""
    struck = [Span(rally.strokes_s[0], rally.strokes_s[-1] + 0.5) for rally in truth.rallies]
    return measure(path, [rally.span for rally in truth.rallies], struck)


def broadcast_rows(folder: Path, seed: int) -> Iterator[Row]:
    path = folder / "sample.mp4"
    truth = make_sample(path, seed=FIRST_UNTUNED_SEED + seed, breaks=True)
    result = drawn(path, truth)
    replays = [replay for segment in result.analysis.segments for replay in segment.replays]
    name = "Drawn broadcast with breaks"
    yield f1_row(name, [result], BROADCAST_F1)
    yield Row(f"{name}: replays", str(Tally.of(replays, [r.replay for r in truth.rallies if r.replay])))
    yield intruders_row(name, [(result, truth.breaks)])
    yield cut_off_row(name, [result])


def fixed_rows(folder: Path, seed: int) -> Iterator[Row]:
    heard, mute, breaks = [], [], []
    for number, (camera, hard) in enumerate(product(("low", "raised", "corner"), (False, True))):
        path = folder / f"fixed-{number}.mp4"
        truth = make_fixed_match(
            path,
            seed=FIRST_UNTUNED_SEED + 6 * seed + number,
            rallies=16,
            camera=camera,  # type: ignore[arg-type]
            shaky=number % 3 == 1,
            next_court=hard,
            warm_up_s=120 * (number % 3 == 2),
        )
        heard.append(drawn(path, truth))
        mute.append(drawn(muted(path), truth))
        breaks.append(truth.breaks)
    name = f"{len(heard)} drawn fixed-camera matches"
    for label, results in ((name, heard), (f"{name}, mute", mute)):
        yield f1_row(label, results, FIXED_F1)
        yield intruders_row(label, list(zip(results, breaks, strict=True)))
        yield cut_off_row(label, results)


def main() -> None:
    args = options(__doc__).parse_args()
    data = data_folder(args)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        finish(
            [
                *clip_rows(clips(data)),
                *joined_rows(data, folder, args.seed),
                *broadcast_rows(folder, args.seed),
                *fixed_rows(folder, args.seed),
            ]
        )


if __name__ == "__main__":
    main()
