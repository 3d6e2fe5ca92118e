"""Asking for a match to be compared with its edit, and the job that does it."""

from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver

import reelrank
from accounts import push
from accounts.models import User
from library.folders.presence import fingerprint_at
from library.jobs import queue
from library.models import Analysis, Job, Video
from library.playback import together
from library.shelf.bin import binning
from ranking.cuts.labels import shown
from ranking.models import Cut
from reelrank.cuts.cut import check_lengths
from reelrank.errors import BadInput, UnusableVideo
from reelrank.records import Progress


@transaction.atomic
def ask(user: User, client_id: UUID, match: Video, edit: Video) -> None:
    """Raises `BadInput` for what can be refused without decoding. A failed try at the pair is replaced."""
    if Cut.objects.filter(user=user, client_id=client_id).exists():
        return
    if match == edit:
        raise BadInput("The match and its edit are the same video. Choose two different ones.")
    if not (file := _fingerprint(edit)):
        raise BadInput("The edit's file is missing, or cannot be read.")
    if file == match.analysis.fingerprint:
        raise BadInput("The edit is a copy of the match's own file, so it leaves nothing out.")
    if analysed := Analysis.objects.filter(video=edit).defer("segments").first():
        check_lengths(match.analysis.duration_s, analysed.duration_s)
    for earlier in match.cuts.filter(Q(edit=edit) | Q(fingerprint=file)):
        if not earlier.failure:
            raise BadInput("This edit is already listed for this match.")
        earlier.delete()
    # Each cut has a job of its own, so that one which kills the decoder holds up no other. The job is
    # neither video's, since a video's jobs stand for its analysis and go when that starts again.
    job = Job.objects.create(kind="cut")
    Cut.objects.create(
        user=user, client_id=client_id, video=match, edit=edit, title=edit.title, fingerprint=file, job=job
    )
    transaction.on_commit(partial(queue.send, job), robust=True)
    push.notify(push.TRAINING)


def _fingerprint(video: Video) -> str:
    """Of its files as they are now. Empty if one cannot be read."""
    found = [fingerprint_at(file.path) for file in video.files]
    return together(found) if all(found) else ""


@receiver(binning)
def _stop_comparing(videos: list[Video], **signal: Any) -> None:
    queue.cancel(Job.objects.filter(pk__in=Cut.objects.filter(video__in=videos).values("job")))


def compare(job: Job, progress: Progress) -> None:
    cuts = Cut.objects.filter(job=job.pk)
    if not (cut := cuts.select_related("video__analysis", "edit").first()):
        queue.finish(job)
        return
    if cut.edit is None or cut.edit.binned:
        raise UnusableVideo("The edit was removed from the library before it was compared.")
    match, edit = ([file.path for file in video.files] for video in (cut.video, cut.edit))
    found = reelrank.find_cut(match, edit, progress=progress)
    if _fingerprint(cut.video) != cut.video.analysis.fingerprint:
        raise UnusableVideo("The match's file has changed since it was analysed. Analyse it again first.")
    stretches = [[round(each.start_s, 2), round(each.end_s, 2)] for each in found.stretches]
    if not shown(cut.video.analysis, stretches).any():  # a broadcaster's titles are in all its matches
        raise BadInput(
            "The edit shows none of this match's play. It may be of another match, or from other cameras."
        )
    with transaction.atomic():
        cuts.update(stretches=stretches)
        queue.finish(job)
