"""The library's jobs. They run in a worker's child process, never in the web process."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

import reelrank
from library import chapters, edits, footage, own_spans, storing
from library.corrections.measuring import Bench
from library.corrections.rebuilding import rebuilt
from library.folders.presence import waiting_if_away
from library.jobs import queue
from library.models import Analysis, Edit, Job, Video
from library.models.analyses import Detection
from library.playback import together
from library.streaming import wishes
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
    with waiting_if_away(video := _video(job)):
        footage.take_stock(video)
    if not chapters.join(video):  # or else the job has gone with its video
        queue.finish(job, then="analyse")


def analyse(job: Job, progress: Progress) -> None:
    video = _video(job)
    mode: Any = video.mode or None
    fingerprint, spans_s = together([file.fingerprint for file in video.files]), own_spans.spans_of(video)
    with waiting_if_away(video):
        result = reelrank.analyse(footage.probed(video), mode=mode, spans=spans_s, progress=progress)
        footage.check_unchanged(video)
    analysis = storing.prepare(video, result, fingerprint, imported=spans_s is not None)
    with _corrected(analysis, progress) as (shown, detection), transaction.atomic():
        # Before the commit, after which a correction may make a folder of its own.
        stale = set(analysis.folder.parent.iterdir()) - {analysis.folder, shown.folder}
        queue.finish(job)
        edits.replace_analysis(shown, detection)
        wishes.prepare(shown)
    for folder in stale:
        shutil.rmtree(folder, ignore_errors=True)
    for copy in set(video.folder.glob("playback-*")) - {analysis.playback_copy}:
        copy.unlink()


@contextmanager
def _corrected(analysis: Analysis, progress: Progress) -> Iterator[tuple[Analysis, Detection | None]]:
    """Under the corrections that stand, so that no page ever shows the video without them."""
    if not edits.is_behind(analysis, list(Edit.objects.filter(video=analysis.video_id))):
        yield analysis, None
        return
    detection = Detection(analysis.id, analysis.video_id, analysis.segments)
    with rebuilt(Bench(analysis, detection, lambda *_: progress("Measuring the corrections", 1))) as shown:
        yield shown, detection


def _video(job: Job) -> Video:
    assert job.video is not None
    return job.video
