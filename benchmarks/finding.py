"""How well the rallies of one video are found, beside two baselines."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import reelrank
from benchmarks.footage import Tally, ffmpeg, overlap
from benchmarks.report import Row
from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.records import Analysis, Span
from reelrank.segments.glances import dominant_colour, same_colour

MOST_CUT_OFF = 0.02


@dataclass(frozen=True)
class Result:
    analysis: Analysis
    ours: Tally
    whole_clip: Tally
    colour: Tally
    played: int
    cut_off: int
    """Of the true rallies that are `played` at all: those whose playback lacks the serve or the last shot."""


def by_dominant_colour(path: Path) -> list[Span]:
    """The paper's method: a rally is two seconds or more in which the video's commonest colour prevails."""
    step_s = 0.5
    seen = [dominant_colour(frame.colour(90)) for frame in frames(probe(path), step_s=step_s, rough=True)]
    colours, shares = map(np.array, zip(*seen, strict=True))
    court = max((same_colour(colours, colour) & (shares >= 0.4) for colour in colours), key=np.count_nonzero)
    edges_s = step_s * np.flatnonzero(np.diff(np.r_[False, court, False])).reshape(-1, 2)
    return [Span(start_s, end_s) for start_s, end_s in edges_s if end_s - start_s >= 2]


def measure(
    path: Path, true: Sequence[Span], struck: Sequence[Span] | None = None, *, racquet: bool = True
) -> Result:
    """`struck` runs from each serve to its last shot. By default the whole rally must be played."""
    analysis = reelrank.analyse(path)
    # In another sport, the pieces of a general video are moments. In a racquet sport they are ranked wrongly.
    found = () if analysis.mode == "general" and not racquet else analysis.segments
    played = cut_off = 0
    for rally, needed in zip(true, struck or true, strict=True):
        best = max(found, key=lambda segment: overlap(segment, rally), default=None)
        if best and overlap(best, rally):
            played += 1
            # A clip's label may run on to the end of its sound, past the last picture.
            needed = Span(needed.start_s, min(needed.end_s, analysis.duration_s))
            # A cut is known only to within the step of the analysis.
            cut_off += (
                best.playback.start_s > needed.start_s + 0.2 or best.playback.end_s < needed.end_s - 0.2
            )
    methods = (found, [Span(0, analysis.duration_s)], by_dominant_colour(path))
    ours, whole_clip, colour = (Tally.of(spans, true) for spans in methods)
    if not ours.right == ours.found == ours.true or cut_off:
        false = [span for span in found if Tally.of([span], true).right == 0]
        missed = [span for span in true if Tally.of(found, [span]).right == 0]
        print(
            f"{path.name}: false {_listed(false)}, missed {_listed(missed)}, {cut_off} cut off",
            file=sys.stderr,
        )
    return Result(analysis, ours, whole_clip, colour, played, cut_off)


def muted(path: Path) -> Path:
    copy = path.with_stem(f"{path.stem}-mute")
    ffmpeg("-i", path, "-an", "-c", "copy", copy)
    return copy


def f1_row(name: str, results: Sequence[Result], target: float | None = None) -> Row:
    ours = sum((result.ours for result in results), Tally())
    whole_clip = sum((result.whole_clip for result in results), Tally())
    colour = sum((result.colour for result in results), Tally())
    figure = f"{ours}; whole clip {whole_clip.f1:.2f}; dominant colour {colour.f1:.2f}"
    return Row(name, figure, f"{target:.2f}", ours.f1 >= target) if target else Row(name, figure)


def cut_off_row(name: str, results: Sequence[Result]) -> Row:
    cut_off, played = sum(result.cut_off for result in results), sum(result.played for result in results)
    met = cut_off < MOST_CUT_OFF * played
    return Row(
        f"{name}: playback cuts off a rally", f"{cut_off} of {played}", f"under {MOST_CUT_OFF:.0%}", met
    )


def _listed(spans: Sequence[Span]) -> str:
    return "[" + ", ".join(f"{span.start_s:.1f}-{span.end_s:.1f}" for span in spans) + "]"
