"""Hits, strokes and turns against the model-labelled clips of strokes.tsv and against the drawn matches."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import reelrank
from benchmarks.footage import Tally, clips, ffmpeg, matching_rows
from benchmarks.report import Row, data_folder, finish, options
from benchmarks.sound_data import sound_clips, table
from reelrank.records import FEATURES, Analysis, Floats, Mode
from reelrank.sample import SampleTruth, make_fixed_match, make_sample

LABELS = Path(__file__).with_suffix(".tsv")
NEAR_S = 0.3
"""Labels are read from the sound or from the picture, and the two differ by up to a quarter of a second."""

MEDIAN_TEMPO_S = 1.27
"""Between the strokes of the tuning clips. The baseline divides a rally's length by it."""

SOUNDS = ("own sound", "mute", "music")


def timed(found_s: Sequence[float], true_s: Sequence[float]) -> Tally:
    free_s, right = list(found_s), 0
    for time_s in true_s:
        if near_s := [one_s for one_s in free_s if abs(one_s - time_s) <= NEAR_S]:
            free_s.remove(near_s[0])
            right += 1
    return Tally(right, len(found_s), len(true_s))


def count_error(found: Sequence[int], true: Sequence[int]) -> str:
    errors = np.subtract(found, true)
    off = f"{abs(errors).mean():.1f} a rally ({abs(errors).sum() / sum(true):.0%})"
    return f"off by {off}, within one in {(abs(errors) <= 1).sum()} of {len(true)}"


def stroke_row(name: str, found: Sequence[Sequence[float]], true: Sequence[Sequence[float]]) -> Row:
    f1 = sum(map(timed, found, true), Tally()).f1
    return Row(f"  {name}", f"{count_error(list(map(len, found)), list(map(len, true)))}; times F1 {f1:.2f}")


def baseline_row(lengths_s: Sequence[float], true: Sequence[Sequence[float]]) -> Row:
    counts = [round(length_s / MEDIAN_TEMPO_S) for length_s in lengths_s]
    return Row("  length / median tempo", count_error(counts, list(map(len, true))))


def with_each_sound(path: Path, music: Path, mode: Mode | None = None) -> list[Analysis]:
    """One analysis for each of `SOUNDS`."""
    own = reelrank.analyse(path, mode=mode)
    if not own.segments and not mode:
        # Finding the court has a benchmark of its own, and must not drop the hard clips from this one.
        return with_each_sound(path, music, "fixed")
    analyses = [own]
    dubbed = ["-stream_loop", "-1", "-i", str(music), "-map", "1:a", "-t", str(own.duration_s)]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy.mp4")
        for sound in ([], dubbed):
            ffmpeg("-i", path, *sound, "-map", "0:v", "-c:v", "copy", copy)
            analyses.append(reelrank.analyse(copy, mode=mode))
    return analyses


def clip_rows(split: str, labels: dict[Path, list[float]], tunes: Sequence[Path]) -> Iterator[Row]:
    """Each clip holds one rally, and all that the analysis finds in it counts."""
    true = list(labels.values())
    analyses = [with_each_sound(path, tunes[index % len(tunes)]) for index, path in enumerate(labels)]
    yield Row(f"{split}: strokes of {len(true)} clips with sound", f"{sum(map(len, true))} labelled")
    for index, sound in enumerate(SOUNDS):
        found = [[time_s for s in each[index].segments for time_s in s.strokes_s] for each in analyses]
        yield stroke_row(sound, found, true)
    yield baseline_row([sum(s.length_s for s in own.segments) for own, *_ in analyses], true)
    hits = (timed(own.observations.hits_s, true_s) for (own, *_), true_s in zip(analyses, true, strict=True))
    yield Row("  clear hits as strokes, F1", str(sum(hits, Tally())))


def rows_of(analysis: Analysis, truth: SampleTruth) -> list[int | None]:
    return matching_rows(analysis.segments, [rally.span for rally in truth.rallies])


def per_rally(analysis: Analysis, truth: SampleTruth, values: Floats) -> Floats:
    """0 for a rally that was not found or not measured."""
    return np.nan_to_num([0 if row is None else values[row] for row in rows_of(analysis, truth)])


def drawn_rows(name: str, path: Path, truth: SampleTruth, music: Path) -> Iterator[Row]:
    true = [rally.strokes_s for rally in truth.rallies]
    analyses = with_each_sound(path, music)
    own = analyses[0]
    yield Row(f"{name}: strokes of {len(true)} rallies", f"{sum(map(len, true))} true")
    for sound, analysis in zip(SOUNDS, analyses, strict=True):
        found = [() if row is None else analysis.segments[row].strokes_s for row in rows_of(analysis, truth)]
        yield stroke_row(sound, found, true)
    lengths_s = np.array([segment.length_s for segment in own.segments])
    yield baseline_row(per_rally(own, truth, lengths_s).tolist(), true)

    turns = own.features[:, FEATURES.index("dsr")] * lengths_s
    true_turns = [rally.direction_changes for rally in truth.rallies]
    met = bool(abs(np.nansum(turns) / sum(true_turns) - 1) <= 0.1)
    yield Row("  direction changes", f"{np.nansum(turns):.0f} for {sum(true_turns)}", "within 10%", met)
    paired = per_rally(own, truth, turns)
    rank = spearmanr(paired, true_turns)[0]
    yield Row(
        "    rally by rally", f"off by {abs(paired - true_turns).mean():.1f}, rank correlation {rank:.2f}"
    )


def rows(data: Path, seed: int) -> list[Row]:
    labels = {
        data / "footage" / row["file"]: list(map(float, row["strokes_s"].split())) for row in table(LABELS)
    }
    music = [data / "sounds" / c["file"] for c in sound_clips(data)["test"] if c["class"] == "music"]
    tunes = [music[index] for index in np.random.default_rng(seed).permutation(len(music))]
    labelled = [clip for clip in clips(data) if clip.path in labels]
    found: list[Row] = []
    for split, held_out in (("Tuning", False), ("Held out", True)):
        found += clip_rows(split, {c.path: labels[c.path] for c in labelled if c.held_out == held_out}, tunes)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.mp4")
        found += drawn_rows("Sample match", path, make_sample(path, seed=seed), tunes[0])
        fixed = make_fixed_match(path, seed=seed, next_court=True)
        # The target for turns is the sample match's.
        beside = drawn_rows("Fixed camera beside another game", path, fixed, tunes[0])
        found += (Row(row.measure, row.figure) for row in beside)
    return found


def main() -> None:
    args = options(__doc__).parse_args()
    finish(rows(data_folder(args), args.seed))


if __name__ == "__main__":
    main()
