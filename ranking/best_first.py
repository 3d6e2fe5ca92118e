"""Converts a video's best rallies for playback before anyone asks for them."""

from contextlib import suppress
from uuid import UUID

import numpy as np
from django.db import transaction

from library.jobs import queue
from library.models import Job
from library.playback import whole_file
from library.streaming import wishes
from library.streaming.jobs import Maker
from library.streaming.streams import FULL
from ranking.live_model import live_model
from ranking.scored import Scored, load_scored
from reelrank.errors import UnusableVideo
from reelrank.records import Progress

BEST = 10


def convert(job: Job, progress: Progress) -> None:
    # A job that an earlier release left behind holds its video, and has no subject.
    video_id = job.video_id or UUID(job.subject)
    scored, done = load_scored(live_model(), [video_id]).get(video_id), True
    # A file that is out of reach is reported to whoever plays it.
    with suppress(UnusableVideo):
        if scored and not whole_file(scored.analysis):
            done = _convert(job, progress, scored)
    with transaction.atomic():
        queue.finish(job)
        if not done:
            queue.add(wishes.BEST_FIRST, subject=str(video_id))


def _convert(job: Job, progress: Progress, scored: Scored) -> bool:
    maker = Maker(job, progress, scored.analysis, FULL)
    if maker.plan.copied:
        return True  # its pieces come as fast as they are asked for
    best = np.argsort(-scored.assessment.combined(), kind="stable")[:BEST]
    return maker.make(number for span_s in scored.playback_s[best] for number in maker.plan.covering(*span_s))
