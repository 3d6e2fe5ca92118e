"""The library's jobs. They run in a worker's child process, never in the web process."""

import shutil
from typing import Any

from django.db import transaction

import reelrank
from library import edits, footage, own_spans, storing
from library.jobs import queue
from library.models import Job, Video
from library.playback import fingerprint, playable
from reelrank.media.playback import write_playback_copy
from reelrank.media.probe import probe
from reelrank.records import Progress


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
    file, spans_s = video.source, own_spans.spans_of(video)
    result = reelrank.analyse(file.path, mode=mode, spans=spans_s, progress=progress)
    footage.check_unchanged(video)
    analysis = storing.prepare(video, result, file.fingerprint, imported=spans_s is not None)
    with transaction.atomic():
        queue.finish(job, then=None if playable(analysis) else "convert")
        edits.replace_analysis(analysis)
    for folder in set(analysis.folder.parent.iterdir()) - {analysis.folder}:
        shutil.rmtree(folder)
    for copy in set(video.folder.glob("playback-*")) - {analysis.playback_copy}:
        copy.unlink()


def convert(job: Job, progress: Progress) -> None:
    video = _video(job)
    write_playback_copy(footage.probed(video), video.analysis.playback_copy, progress)
    queue.finish(job)


def _video(job: Job) -> Video:
    assert job.video is not None
    return job.video
