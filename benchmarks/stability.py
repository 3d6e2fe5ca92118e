"""Whether each feature keeps the order of the rallies when the same footage is encoded another way."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import reelrank
from benchmarks.footage import (
    HELD_OUT_BETWEEN,
    HELD_OUT_COURTS,
    clips,
    ffmpeg,
    join_match,
    kind,
    matching_rows,
)
from benchmarks.report import Row
from reelrank.records import EXTRAS, FEATURES, SUBSPACES, Analysis, Floats, Mode
from reelrank.sample import make_sample

FORMS = {
    "half the size": "-vf scale=iw/2:-2,crop=trunc(iw/2)*2 -preset veryfast -c:a copy",
    "half the frame rate": "-vf framestep=2 -preset veryfast -c:a copy",
    "MPEG-4 part 2 and MP3": "-c:v mpeg4 -q:v 5 -c:a libmp3lame -b:a 96k",
    "12 dB less gain": "-c:v copy -af volume=-12dB",
}
NAMES = (*FEATURES, *EXTRAS)
TARGET = 0.95
LOST_SHARE = 0.1
"""A copy that loses more of the rallies, or leaves them unmeasured, has missed whatever the rest do."""


def paired(original: Analysis, copy: Analysis) -> Floats:
    """The copy's values of `NAMES`, in the original's order of rallies, and whether it found each rally."""
    values = np.c_[copy.features, copy.extras, np.ones(len(copy.segments))]
    rows = np.full((len(original.segments), len(NAMES) + 1), np.nan)
    for row, found in zip(rows, matching_rows(copy.segments, original.segments), strict=True):
        if found is not None:
            row[:] = values[found]
    return rows


def measure(path: Path, mode: Mode | None = None) -> Floats:
    """The original and then each of `FORMS`, as `paired` gives them."""
    analyses = [reelrank.analyse(path, mode=mode)]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy.mp4")
        for arguments in FORMS.values():
            ffmpeg("-i", path, *arguments.split(), copy)
            analyses.append(reelrank.analyse(copy, mode=mode))
    return np.array([paired(analyses[0], analysis) for analysis in analyses])


def feature_row(name: str, before: Floats, copies: Floats) -> Row:
    measured = np.isfinite(before)
    if not measured.any():
        return Row(f"  {name}", "missing on this footage")
    if np.ptp(before[measured]) == 0:
        return Row(f"  {name}", "constant on this footage")
    figures, met = [], True
    for after in copies:
        both = measured & np.isfinite(after)
        varies = both.sum() > 2 and np.ptp(before[both]) > 0 and np.ptp(after[both]) > 0
        rank = spearmanr(before[both], after[both])[0] if varies else np.nan
        complete = both.sum() >= (1 - LOST_SHARE) * measured.sum()
        figures.append(f"{rank:.3f}" + ("" if complete else f" ({both.sum()} of {measured.sum()})"))
        met = met and bool(complete and rank >= TARGET)
    return Row(f"  {name}", ", ".join(figures), str(TARGET), met)


def footage_rows(footage: str, values: Floats, names: Sequence[str] = NAMES) -> Iterator[Row]:
    original, *copies = np.isfinite(values[..., -1]).sum(1)
    yield Row(
        f"{footage}: rallies paired", f"{', '.join(map(str, copies))} of {original}", met=bool(original)
    )
    for name in names:
        column = values[..., NAMES.index(name)]
        yield feature_row(name, column[0], column[1:])


def stability_rows(data: Path, seed: int) -> Iterator[Row]:
    yield Row("Rank correlation after", ", ".join(FORMS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.mp4")
        size = ["--minutes", 15, "--block-minutes", 15, "--height", 360]
        files = ["--court", *HELD_OUT_COURTS, "--between", *HELD_OUT_BETWEEN]
        join_match(data, path, ["--seed", seed, *size, *files])
        yield from footage_rows("Joined match", measure(path))
        make_sample(path, seed=seed)
        yield from footage_rows("Sample match", measure(path))
    # Each clip has its own sound, if any, so only what is seen compares between them.
    rallies = [
        measure(clip.path, "broadcast")
        for clip in clips(data)
        if clip.held_out and kind(clip) == "Broadcast" and clip.only_play and clip.rallies[0].length_s > 6
    ]
    footage = f"{len(rallies)} held-out clips of one rally"
    yield from footage_rows(footage, np.concatenate(rallies, axis=1), SUBSPACES["visual"])
