"""`reelrank rank`: one video to a table or to JSON, with no server and no database."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

import reelrank
from hlsite.commands.model_files import read_model, read_ranker
from hlsite.commands.progress import ProgressLine
from hlsite.commands.tables import aligned
from reelrank.errors import naming
from reelrank.media.chapters import in_order
from reelrank.models.measures import named
from reelrank.models.ranker import WEIGHED, Ranker
from reelrank.moments import signatures_of, top_moments
from reelrank.records import EXTRAS, FEATURES, SCENE, SUBSPACES, Analysis, Floats, Mode, Span
from reelrank.scene.model_file import SceneFile
from reelrank.taste.taste import M
from reelrank.timecode import timecode
from reelrank.weights import NoWeights

_FORMATS = dict(zip(FEATURES, (".3f", ".2f", ".4f", ".0f", ".1f", ".1f", ".1f"), strict=True))
_EXTRA_COLUMNS = {
    "strokes": ("Strokes", ".0f"),
    "swing_rate": ("Swings/s", ".2f"),
    "replays": ("Replays", ".0f"),
}


def rank(
    video: Sequence[Path], *, as_json: bool, mode: Mode | None, model: Path | None, scene: Path | None
) -> None:
    """`video` is one file, or those that play as one."""
    video = in_order(video)
    ranker = read_ranker(model, "Give it with --scene.")
    scenes = SceneFile.from_bytes(read_model(scene)) if scene else None
    progress = ProgressLine()
    try:
        with naming(*video):
            analysis = reelrank.analyse(video, mode=mode, progress=progress)
            analysis = _with_scenes(video, analysis, scenes, progress) if scenes else analysis
    finally:
        progress.clear()
    if caveat := ranker.caveat(analysis.mode):
        click.echo(caveat, err=True)
    if as_json:
        for each in analysis.damage:
            click.echo(each.note, err=True)
    report = _report(analysis, ranker.for_mode(analysis.mode))
    click.echo(json.dumps(report, allow_nan=False) if as_json else _table(report))


def _with_scenes(
    video: Sequence[Path], analysis: Analysis, file: SceneFile, progress: ProgressLine
) -> Analysis:
    cause = f"The scene model was not made for {analysis.mode} video."
    if analysis.mode in file.modes:
        try:
            return reelrank.look(video, analysis, file, progress=progress)
        except NoWeights as error:
            cause = str(error)
    progress.clear()
    click.echo(f"{cause} The video is ranked on three subspaces.", err=True)
    return analysis


def _report(analysis: Analysis, ranker: Ranker) -> dict[str, Any]:
    assessment = ranker.assess(analysis)
    scores = assessment.combined()
    subspaces = tuple(SUBSPACES) if assessment.scene is None else WEIGHED
    parts, segments = assessment.parts[:, : len(subspaces)], []
    for row in np.argsort(-scores, kind="stable"):
        segment = analysis.segments[row]
        segments.append(
            {
                **_span(segment),
                "score": round(scores[row], 4),
                "subspaces": named(subspaces, parts[row]),
                "features": named(FEATURES, analysis.features[row]),
                "extras": named(EXTRAS, segment.extras),
                "replays": [_span(replay) for replay in segment.replays],
                "playback": _span(segment.playback),
            }
        )
    return {
        "duration_s": round(analysis.duration_s, 3),
        "mode": analysis.mode,
        "model": "trained" if ranker.submodels else "prior",
        "segments": segments,
        "moments": _moments(analysis, scores) if analysis.mode == "general" else [],
        "breaks": [
            {**_span(each), "kind": each.kind, "segments": list(map(_span, each.segments))}
            for each in analysis.breaks
        ],
        "damage": [{**_span(each), "kind": each.kind, "note": each.note} for each in analysis.damage],
    }


def _moments(analysis: Analysis, scores: Floats) -> list[dict[str, float]]:
    spans_s = np.array([[each.start_s, each.end_s] for each in analysis.segments]).reshape(-1, 2)
    best = top_moments(spans_s, scores, signatures_of(each.signature for each in analysis.segments), M)
    return [_span(Span(each.start_s, each.end_s)) | {"score": round(scores[each.best], 4)} for each in best]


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
    heads = [
        *map(str.title, segments[0]["subspaces"]),
        *map(str.upper, FEATURES),
        *(head for head, _ in extras.values()),
    ]
    lines = [["#", "Start", "End", "Score", *heads]]
    for place, segment in enumerate(segments, 1):
        lines.append(
            [str(place), timecode(segment["start_s"]), timecode(segment["end_s"]), cell(segment["score"])]
            + [cell(score) for score in segment["subspaces"].values()]
            + [cell(value, _FORMATS[name]) for name, value in segment["features"].items()]
            + [cell(segment["extras"][name], spec) for name, (_, spec) in extras.items()]
        )
    scorer = "untrained prior" if report["model"] == "prior" else "trained model"
    scorer += " and the scene model" * (SCENE in segments[0]["subspaces"])
    summary = f"{len(segments)} found in {video}, scored by the {scorer}."
    moments = [f"{timecode(each['start_s'])} to {timecode(each['end_s'])}" for each in report["moments"]]
    best = [f"The best moments: {', '.join(moments)}."] if moments else []
    return "\n".join([aligned(lines), "", summary, *best, *_left_out(report)])


def _left_out(report: dict[str, Any]) -> list[str]:
    return [
        f"Left out: {timecode(each['start_s'])} to {timecode(each['end_s'])}, {each['kind']}"
        + (f", with {len(each['segments'])} unranked" if each["segments"] else "")
        for each in report["breaks"]
    ] + [each["note"] for each in report["damage"]]
