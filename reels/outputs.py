"""Asking for a reel's files. A file counts as the reel's only while its recipe is what the reel gives now."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import push
from library.jobs import queue
from library.models import Job
from reels.contents import Contents
from reels.formats import CLIPS, FILM, FORMATS, UNCUT, VIDEO, Format
from reels.models import Output, Reel

_TABLES = ("csv", "json")
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Offer:
    """Where one format stands."""

    kind: str
    format: Format
    output: Output | None
    """Only ever the current one, and only once it is whole."""

    job: Job | None
    outdated: bool
    """The reel has changed since its file, or its job, was asked for."""

    @property
    def working(self) -> bool:
        return self.job is not None and self.job.state != Job.State.FAILED


def topics(reel_id: object) -> list[str]:
    return [queue.topic(kind, str(reel_id)) for kind in ("render", "export")]


def recipe(reel: Reel, contents: Contents, kind: str) -> dict[str, Any]:
    """No more than the file depends on, so that a new name or a new mark costs no rendering."""
    made: dict[str, Any] = {
        "clips": [clip[1:] for clip in contents.clips],
        "footage": {key: video.analysis.fingerprint for key, video in contents.videos.items()},
    }
    if kind != FILM:
        made["titles"] = contents.titles
    if FORMATS[kind].group == VIDEO:
        made["options"] = {name: value for name, value in reel.options.items() if value}
        made["uploads"] = {name: upload["stored"] for name, upload in reel.uploads.items()}
    else:
        made |= {"title": reel.title, "originals": reel.originals, "real_paths": contents.user.is_admin}
    if kind in _TABLES:
        scores = [contents.rallies[clip.key].score for clip in contents.clips]
        made["scores"] = [] if None in scores else scores
        made["notes"] = contents.notes
    return made


def digest_of(made: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(made, sort_keys=True).encode()).hexdigest()


def offers(reel: Reel, contents: Contents) -> dict[str, Offer]:
    stored = list(reel.outputs.defer("recipe").order_by("used"))
    jobs, found = jobs_of(stored), {}
    for kind, form in FORMATS.items():
        if kind == UNCUT and len(contents.videos) != 1:
            continue
        own = [each for each in stored if each.kind == kind]
        digest = digest_of(recipe(reel, contents, kind)) if own else ""
        if same := next((each for each in own if each.digest == digest), None):
            found[kind] = Offer(kind, form, same if same.ready else None, jobs.get(same.subject), False)
        else:
            working = (job for each in own if (job := jobs.get(each.subject)) and not job.error)
            found[kind] = Offer(kind, form, None, next(working, None), bool(own))
    return found


def current(reel: Reel, contents: Contents, kind: str) -> Output | None:
    output = reel.outputs.filter(kind=kind, digest=digest_of(recipe(reel, contents, kind))).first()
    return output if output and output.ready else None


def jobs_of(outputs: Iterable[Output]) -> dict[str, Job]:
    """By their subject."""
    return {job.subject: job for job in Job.objects.filter(subject__in=[each.subject for each in outputs])}


@transaction.atomic
def ask_for(reel: Reel, contents: Contents, kind: str) -> Output:
    """The current file, whose making begins unless it is there or under way. It replaces earlier ones."""
    if not contents.clips:
        raise ValidationError("This reel has no clip to make a file of.")
    made = recipe(reel, contents, kind)
    fields = {"recipe": made, "videos": list(contents.videos)}
    output, _ = reel.outputs.get_or_create(kind=kind, digest=digest_of(made), defaults=fields)
    touch(output)
    unlinked(reel.outputs.filter(kind=kind).exclude(pk=output.pk)).delete()
    if not (output.ready or Job.objects.filter(subject=output.subject, state=Job.State.RUNNING).exists()):
        queue.add(FORMATS[kind].job, subject=output.subject)
    push.notify(reel.topic)
    return output


@transaction.atomic
def cancel(reel: Reel, kind: str) -> None:
    """A link that waited for the file goes on showing what it did."""
    for output in reel.outputs.filter(kind=kind).defer("recipe"):
        if not output.ready:
            output.delete()
    push.notify(reel.topic)


def touch(output: Output) -> None:
    """The files that were used longest ago are the first to make room."""
    Output.objects.filter(pk=output.pk).update(used=timezone.now())


def unlinked(outputs: QuerySet[Output]) -> QuerySet[Output]:
    return outputs.filter(shown_by=None, awaited_by=None)


def file_name(title: str, kind: str) -> str:
    ending = {CLIPS: " (clips)", UNCUT: " (uncut)"}.get(kind, "")
    return f"{plain_name(title, 'Reel')}{ending}{FORMATS[kind].extension}"


def plain_name(text: str, otherwise: str = "file") -> str:
    """One that any file system takes, and that names no folder."""
    words = " ".join(re.sub(r'[\\/:*?"<>|]', " ", "".join(filter(str.isprintable, text))).split())
    return words[:_LONGEST_NAME].strip(" .") or otherwise
