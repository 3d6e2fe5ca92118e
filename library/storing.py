"""From what the engine returns to an analysis row and its files."""

from dataclasses import asdict
from typing import Any

from library import observations
from library.models import Analysis, Video
from reelrank import records
from reelrank.models.measures import named
from reelrank.records import ANALYSIS_VERSION, EXTRAS, FEATURES, Floats, Segment, Span


def prepare(video: Video, result: records.Analysis, fingerprint: str, *, imported: bool = False) -> Analysis:
    """Write the files, and give the row for `edits.replace_analysis` to save."""
    # A break's rallies are stored among the others, so that restoring it needs no decoding.
    parts: list[records.Analysis | records.Break] = [result, *result.breaks]
    found = sorted(
        (pair for part in parts for pair in zip(part.segments, part.features, strict=True)),
        key=lambda pair: pair[0].start_s,
    )
    analysis = Analysis(
        video=video,
        version=ANALYSIS_VERSION,
        fingerprint=fingerprint,
        mode=result.mode,
        mode_detected=not video.mode,
        imported=imported,
        duration_s=result.duration_s,
        segments=[stored(segment, features) for segment, features in found],
        breaks=[[*_pair(each), each.kind] for each in result.breaks],
        damage=[asdict(each) for each in result.damage],
    )
    analysis.folder.mkdir(parents=True)
    (analysis.folder / "poster.jpg").write_bytes(result.poster)
    for row, (segment, _) in enumerate(found):
        (analysis.folder / f"{row}.jpg").write_bytes(segment.thumbnail)
    strokes_s = [time_s for segment, _ in found for time_s in segment.strokes_s]
    observations.write(analysis.folder, result.observations, strokes_s)
    return analysis


def stored(segment: Segment, features: Floats) -> dict[str, Any]:
    return {
        "span": _pair(segment),
        "playback": _pair(segment.playback),
        "replays": [_pair(replay) for replay in segment.replays],
        "features": named(FEATURES, features.tolist()),
        "extras": named(EXTRAS, segment.extras),
    } | ({"signature": segment.signature.hex()} if segment.signature else {})


def _pair(span: Span) -> list[float]:
    return [round(float(span.start_s), 3), round(float(span.end_s), 3)]
