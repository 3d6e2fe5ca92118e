"""The library's jobs. They run in a worker's child process, never in the web process."""

import math
import shutil
from typing import Any

from django.db import transaction

import reelrank
from library.jobs import queue
from library.models import Analysis, Job, SourceFile, Video
from library.playback import fingerprint, playable
from reelrank.media.playback import write_playback_copy
from reelrank.media.probe import probe
from reelrank.records import ANALYSIS_VERSION, FEATURES, Floats, Progress, Segment, Span


def draw_sample(job: Job, progress: Progress) -> None:
    from reelrank.sample import make_sample

    video = _video(job)
    video.folder.mkdir(parents=True, exist_ok=True)
    make_sample(video.source.path, progress=progress)
    queue.finish(job, then="inspect")


def inspect(job: Job, progress: Progress) -> None:
    """Refuse an unusable file at once, without waiting behind the analyses."""
    progress("Checking the file", 0)
    file = _video(job).source
    source = probe(file.path)
    file.fingerprint, file.clock = fingerprint(file.path), source.clock.to_json()
    file.media_type = source.media_type or ""
    file.save(update_fields=["fingerprint", "clock", "media_type"])
    queue.finish(job, then="analyse")


def analyse(job: Job, progress: Progress) -> None:
    video = _video(job)
    mode: Any = video.mode or None
    file = video.source
    result = reelrank.analyse(file.path, mode=mode, progress=progress)
    _check_unchanged(file)
    analysis = Analysis(
        video=video,
        version=ANALYSIS_VERSION,
        fingerprint=file.fingerprint,
        mode=result.mode,
        duration_s=result.duration_s,
        count=len(result.segments),
        segments=list(map(_stored, result.segments, result.features)),
    )
    analysis.folder.mkdir(parents=True)
    (analysis.folder / "poster.jpg").write_bytes(result.poster)
    for row, segment in enumerate(result.segments):
        (analysis.folder / f"{row}.jpg").write_bytes(segment.thumbnail)

    with transaction.atomic():
        queue.finish(job, then=None if playable(analysis) else "convert")
        Analysis.objects.filter(video=video).delete()
        analysis.save()
    for folder in set(analysis.folder.parent.iterdir()) - {analysis.folder}:
        shutil.rmtree(folder)
    for copy in set(video.folder.glob("playback-*")) - {analysis.playback_copy}:
        copy.unlink()


def convert(job: Job, progress: Progress) -> None:
    video = _video(job)
    source = probe(video.source.path)
    _check_unchanged(video.source)
    write_playback_copy(source, video.analysis.playback_copy, progress)
    queue.finish(job)


def _check_unchanged(file: SourceFile) -> None:
    if fingerprint(file.path) != file.fingerprint:
        raise reelrank.UnusableVideo("The file changed while it was in use. Try again once it is complete.")


def _video(job: Job) -> Video:
    assert job.video is not None
    return job.video


def _stored(segment: Segment, features: Floats) -> dict[str, Any]:
    def pair(span: Span) -> list[float]:
        return [round(float(span.start_s), 3), round(float(span.end_s), 3)]

    return {
        "span": pair(segment),
        "playback": pair(segment.playback),
        "replays": [pair(replay) for replay in segment.replays],
        "features": {
            name: None if math.isnan(value) else value
            for name, value in zip(FEATURES, features.tolist(), strict=True)
        },
    }
