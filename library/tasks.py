"""The library's jobs. They run in a worker's child process, never in the web process."""

import math
import shutil
from typing import Any

from django.db import transaction

import reelrank
from library.jobs import queue
from library.models import Analysis, Job, Video
from reelrank.media.playback import write_playback_copy
from reelrank.media.probe import probe
from reelrank.records import ANALYSIS_VERSION, FEATURES, Floats, Progress, Segment, Span


def draw_sample(job: Job, progress: Progress) -> None:
    from reelrank.sample import make_sample

    video = _video(job)
    video.folder.mkdir(parents=True, exist_ok=True)
    unfinished = video.folder / "unfinished.mp4"
    make_sample(unfinished, progress=progress)
    unfinished.replace(video.source.path)
    queue.finish(job, then="inspect")


def inspect(job: Job, progress: Progress) -> None:
    """Refuse an unusable file at once, without waiting behind the analyses."""
    progress("Checking the file", 0)
    file = _video(job).source
    source = probe(file.path)
    file.size, file.clock = file.path.stat().st_size, source.clock.to_json()
    file.media_type = source.media_type or ""
    file.save(update_fields=["size", "clock", "media_type"])
    queue.finish(job, then="analyse")


def analyse(job: Job, progress: Progress) -> None:
    video = _video(job)
    mode: Any = video.mode or None
    result = reelrank.analyse(video.source.path, mode=mode, progress=progress)
    analysis = Analysis(
        video=video,
        version=ANALYSIS_VERSION,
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
        queue.finish(job, then=None if video.source.media_type else "convert")
        Analysis.objects.filter(video=video).delete()
        analysis.save()
    for folder in set(analysis.folder.parent.iterdir()) - {analysis.folder}:
        shutil.rmtree(folder)


def convert(job: Job, progress: Progress) -> None:
    video = _video(job)
    unfinished = video.folder / "unfinished.mp4"
    write_playback_copy(probe(video.source.path), unfinished, progress)
    unfinished.replace(video.playback_copy)
    queue.finish(job)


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
