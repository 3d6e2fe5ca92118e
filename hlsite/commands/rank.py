"""`reelrank rank`: one video to a table or to JSON, with no server and no database."""

import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
import numpy as np

import reelrank
from reelrank.records import FEATURES, SUBSPACES, Analysis, Mode, Span
from reelrank.timecode import timecode

_FORMATS = dict(zip(FEATURES, (".3f", ".2f", ".4f", ".0f", ".1f", ".1f", ".1f"), strict=True))


def rank(video: Path, *, as_json: bool, mode: Mode | None) -> None:
    progress = _ProgressLine()
    try:
        analysis = reelrank.analyse(video, mode=mode, progress=progress)
    except reelrank.UnusableVideo as error:
        name = " ".join(click.format_filename(video).splitlines())
        raise reelrank.UnusableVideo(f"{name}: {error}") from error
    finally:
        progress.clear()
    report = _report(analysis)
    click.echo(json.dumps(report, allow_nan=False) if as_json else _table(report))


class _ProgressLine:
    """One line that rewrites itself on a terminal; a line per stage in a log."""

    def __init__(self) -> None:
        self._stage = ""

    def __call__(self, stage: str, share: float) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{f'{stage} {share:.0%}':<60}", nl=False, err=True)
        # Nothing is logged before there is progress, so that a refusal stays one line.
        elif stage != self._stage and share > 0:
            self._stage = stage
            click.echo(f"{stage} {share:.0%}", err=True)

    def clear(self) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{'':<60}\r", nl=False, err=True)


def _report(analysis: Analysis) -> dict[str, Any]:
    assessment = reelrank.Ranker().assess(analysis)
    scores = assessment.combined()
    segments = []
    for row in np.argsort(-scores, kind="stable"):
        segment = analysis.segments[row]
        segments.append(
            {
                **_span(segment),
                "score": round(scores[row], 4),
                "subspaces": _named(SUBSPACES, assessment.subspaces[row]),
                "features": _named(FEATURES, analysis.features[row]),
                "replays": [_span(replay) for replay in segment.replays],
                "playback": _span(segment.playback),
            }
        )
    return {"duration_s": round(analysis.duration_s, 3), "mode": analysis.mode, "segments": segments}


def _span(span: Span) -> dict[str, float]:
    return {"start_s": round(span.start_s, 3), "end_s": round(span.end_s, 3)}


def _named(names: Iterable[str], values: Iterable[float]) -> dict[str, float | None]:
    return {n: None if math.isnan(v) else float(f"{v:.5g}") for n, v in zip(names, values, strict=True)}


def _table(report: dict[str, Any]) -> str:
    segments, video = report["segments"], f"{timecode(report['duration_s'])} of {report['mode']} video"
    if not segments:
        return f"No rallies in {video}. To rank other footage, add --mode general."

    def cell(value: float | None, spec: str = ".2f") -> str:
        return "-" if value is None else format(value, spec)

    lines = [["#", "Start", "End", "Score", *map(str.title, SUBSPACES), *map(str.upper, FEATURES)]]
    for place, segment in enumerate(segments, 1):
        lines.append(
            [str(place), timecode(segment["start_s"]), timecode(segment["end_s"]), cell(segment["score"])]
            + [cell(score) for score in segment["subspaces"].values()]
            + [cell(value, _FORMATS[name]) for name, value in segment["features"].items()]
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)
    return f"{table}\n\n{len(segments)} found in {video}, scored by the untrained prior."
