"""The job that brings a video's analysis up to its corrections."""

import shutil
from contextlib import suppress
from uuid import UUID

from django.db import transaction

from library import edits
from library.corrections.measuring import Bench
from library.corrections.rebuilding import rebuilt
from library.jobs import queue
from library.models import Analysis, Edit, Job
from library.models.analyses import Detection
from reelrank.errors import ReelrankError
from reelrank.records import Progress


class _Overtaken(Exception):
    """Another analysis has taken the place of the one that was being corrected."""


def measure(job: Job, progress: Progress) -> None:
    """With nothing to measure it gets ready, so that the first correction is as quick as the next."""
    with transaction.atomic():
        edits.hold(video_id := UUID(job.subject))
        if not (old := Analysis.objects.filter(video=video_id).first()):
            return queue.finish(job)
        bench = Bench(old, Detection.of(old), progress)
    try:
        if edits.is_behind(old, list(Edit.objects.filter(video=old.video_id))):
            _replace(job, bench)
        else:
            with suppress(ReelrankError):  # nothing waits on it, and a correction would meet the same cause
                bench.remeasurer(bench.detection.spans_s)
            queue.finish(job)
    except (_Overtaken, OSError, ReelrankError):
        if _is_current(old):
            raise
        queue.finish(job)  # whoever replaced it has queued what is left to do


def _replace(job: Job, bench: Bench) -> None:
    old = bench.analysis
    rows = {tuple(segment["span"]): row for row, segment in enumerate(old.segments)}
    with rebuilt(bench) as new, transaction.atomic():
        edits.hold(old.video_id)
        if not _is_current(old):
            raise _Overtaken
        queue.finish(job)
        carried = [rows.get(tuple(segment["span"])) for segment in new.segments]
        edits.rows_carried.send(Analysis, old=old, new=new, rows=carried)
        edits.replace_analysis(new, bench.detection)
    if old.id != bench.detection.id:
        shutil.rmtree(old.folder, ignore_errors=True)


def _is_current(analysis: Analysis) -> bool:
    return Analysis.objects.filter(pk=analysis.pk).exists()
