"""The search's jobs. They run in a worker's child process."""

import logging
import shutil
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from accounts import push
from library.footage import analysed
from library.jobs import queue
from library.models import Analysis, Job, Video
from library.models.words import Description, Phrase
from library.streaming.cache import write_whole
from library.words import files, upkeep
from library.words.switch import FORGET, PHRASE, TOPIC, is_on
from reelrank.errors import ReelrankError
from reelrank.records import Progress, Span
from reelrank.search.describing import look
from reelrank.search.frames import Frames
from reelrank.search.model import phrase_vectors, picture_half
from reelrank.search.sketch import SEARCH_VERSION, Sketch
from reelrank.search.windows import windows_of
from reelrank.weights import NoWeights

logger = logging.getLogger(__name__)

_FIRST_WAIT, _LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=6)
_PHRASES_TO_A_JOB = 8


def embed_phrase(job: Job, progress: Progress) -> None:
    """The oldest few, so that other short work waits for no long line."""
    progress("Reading the words", 0)
    pending = Phrase.objects.filter(vector=None).order_by("id")
    texts = dict(pending.values_list("id", "text")[:_PHRASES_TO_A_JOB])
    vectors = phrase_vectors(list(texts.values()), progress) if texts else ()
    with transaction.atomic():
        for phrase_id, vector in zip(texts, vectors, strict=True):
            pending.filter(pk=phrase_id).update(text="", vector=vector.tobytes())
        queue.finish(job, PHRASE if pending.exists() else None)


def describe(job: Job, progress: Progress) -> None:
    """One video to a job, so that a newer video or other idle work waits for no whole library."""
    if job.subject == FORGET:
        _forget(progress)
        queue.finish(job)
    elif is_on() and (analysis := upkeep.due().first()):
        _attempt(job, analysis, progress)
    else:
        queue.finish(job)
    upkeep.queue_what_is_due()


def _attempt(job: Job, analysis: Analysis, progress: Progress) -> None:
    """The video is put off in advance, so that a file which kills the decoder holds up no other."""
    row, _ = Description.objects.get_or_create(video_id=analysis.video_id)
    own = Description.objects.filter(pk=row.pk)
    retry_at = timezone.now() + min(_FIRST_WAIT * 2**row.failures, _LONGEST_WAIT)
    own.update(retry_at=retry_at, failures=min(row.failures + 1, 12), problem="")
    result: dict[str, object] = {"retry_at": None, "failures": 0}
    try:
        folder = _bring_up_to_date(analysis, progress)
        result |= {
            "version": SEARCH_VERSION,
            "fingerprint": analysis.fingerprint,
            "revision": analysis.revision,
            "size_bytes": sum(path.stat().st_size for path in folder.iterdir()),
        }
    except NoWeights as error:  # no fault of this video's
        with transaction.atomic():
            own.update(**result)
            queue.fail(job, str(error))
            push.notify(TOPIC)
        return
    except (ReelrankError, OSError) as error:
        result = {"problem": f"{error.strerror or error}." if isinstance(error, OSError) else str(error)}
    except Exception:  # a failed job would hold up the other videos
        logger.exception("Video %s could not be described", analysis.video_id)
        result = {"problem": "Something went wrong on the server. Its log has the details."}
    with transaction.atomic():
        queue.finish(job)
        own.update(**result)
        push.notify(TOPIC)
    if not Video.with_binned.filter(pk=analysis.video_id).exists():  # more was written after its removal
        shutil.rmtree(Video(id=analysis.video_id).folder, ignore_errors=True)


def _bring_up_to_date(analysis: Analysis, progress: Progress) -> Path:
    """Describes only the windows that have no frame yet, and keeps each batch in case it is killed."""
    kept = [Span(*each) for each in analysis.spans_s[analysis.kept].tolist()]
    others = [*analysis.spans_s.tolist(), *(each[:2] for each in analysis.left_out)]
    windows = windows_of(kept, analysis.duration_s, [Span(*each) for each in others])

    folder = files.folder(analysis.video_id, analysis.fingerprint)
    folder.mkdir(parents=True, exist_ok=True)
    for outdated in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    frames = Frames.read(folder / files.VECTORS)
    if lacking := frames.lacking(windows):
        stage = partial(progress, "Describing the rallies")
        for batch, pictures in look(analysed(analysis), lacking, picture_half(progress), stage):
            for time_s, picture in zip(batch.times_s.tolist(), pictures, strict=True):
                (folder / files.picture_name(files.milliseconds(time_s))).write_bytes(picture)
            frames += batch
            write_whole(folder / files.VECTORS, frames.to_bytes())
    write_whole(folder / files.SKETCH, Sketch.of(frames.within(windows)).to_bytes())
    return folder


def _forget(progress: Progress) -> None:
    """Its row goes last, so that the next attempt finds a video whose files are half gone."""
    rows = list(Description.objects.all())
    for done, row in enumerate(rows):
        progress("Deleting the descriptions", done / len(rows))
        Description.objects.filter(pk=row.pk).update(version=0)
        for vectors in files.root(row.video_id).glob(f"*/{files.VECTORS}"):
            vectors.unlink()  # first, since it vouches for the pictures
        shutil.rmtree(files.root(row.video_id), ignore_errors=True)
        row.delete()
