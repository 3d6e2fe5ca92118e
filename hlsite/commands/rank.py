"""`reelrank rank`: one video to a table or to JSON, with no server and no database."""

import json
import sys
from pathlib import Path
from typing import Any

import click
import numpy as np

import reelrank
from reelrank.models.measures import named
from reelrank.records import EXTRAS, FEATURES, SUBSPACES, Analysis, Mode, Span
from reelrank.timecode import timecode

_FORMATS = dict(zip(FEATURES, (".3f", ".2f", ".4f", ".0f", ".1f", ".1f", ".1f"), strict=True))
_EXTRA_COLUMNS = {
    "strokes": ("Strokes", ".0f"),
    "swing_rate": ("Swings/s", ".2f"),
    "replays": ("Replays", ".0f"),
}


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
                "subspaces": named(SUBSPACES, assessment.subspaces[row]),
                "features": named(FEATURES, analysis.features[row]),
                "extras": named(EXTRAS, segment.extras),
                "replays": [_span(replay) for replay in segment.replays],
                "playback": _span(segment.playback),
            }
        )
    return {
        "duration_s": round(analysis.duration_s, 3),
        "mode": analysis.mode,
        "segments": segments,
        "breaks": [
            {**_span(each), "kind": each.kind, "segments": list(map(_span, each.segments))}
            for each in analysis.breaks
        ],
    }


def _span(span: Span) -> dict[str, float]:
    return {"start_s": round(span.start_s, 3), "end_s": round(span.end_s, 3)}


def _table(report: dict[str, Any]) -> str:
    segments, video = report["segments"], f"{timecode(report['duration_s'])} of {report['mode']} video"
    if not segments:
        hint = "" if report["mode"] == "general" else " To rank other footage, add --mode general."
        return "\n".join([f"No rallies in {video}.{hint}", *_left_out(report)])

    def cell(value: float | None, spec: str = ".2f") -> str:
        return "-" if value is None else format(value, spec)

    extras = {
        name: column
        for name, column in _EXTRA_COLUMNS.items()
        if any(segment["extras"][name] for segment in segments)
    }
    heads = [*map(str.title, SUBSPACES), *map(str.upper, FEATURES), *(head for head, _ in extras.values())]
    lines = [["#", "Start", "End", "Score", *heads]]
    for place, segment in enumerate(segments, 1):
        lines.append(
            [str(place), timecode(segment["start_s"]), timecode(segment["end_s"]), cell(segment["score"])]
            + [cell(score) for score in segment["subspaces"].values()]
            + [cell(value, _FORMATS[name]) for name, value in segment["features"].items()]
            + [cell(segment["extras"][name], spec) for name, (_, spec) in extras.items()]
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)
    summary = f"{len(segments)} found in {video}, scored by the untrained prior."
    return "\n".join([table, "", summary, *_left_out(report)])


def _left_out(report: dict[str, Any]) -> list[str]:
    return [
        f"Left out: {timecode(each['start_s'])} to {timecode(each['end_s'])}, {each['kind']}"
        + (f", with {len(each['segments'])} unranked" if each["segments"] else "")
        for each in report["breaks"]
    ]
