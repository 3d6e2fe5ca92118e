"""Turning the search on and off, and starting its work unattended. The worker asks between its jobs."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts import push
from accounts.models import User
from library.jobs import queue
from library.models import Analysis, Job, Video
from library.models.words import Description, Phrase, SearchSwitch
from library.words.switch import DESCRIBE, EVERYTHING, FORGET, PHRASE, TOPIC, is_on
from reelrank.search.sketch import SEARCH_VERSION

_AFTER_A_FAILURE = timedelta(minutes=5)


def searchable() -> QuerySet[Description]:
    """Of the footage as it is now, though perhaps not yet of every rally."""
    return Description.objects.filter(version=SEARCH_VERSION, fingerprint=F("video__analysis__fingerprint"))


def analyses() -> QuerySet[Analysis]:
    return Analysis.objects.filter(video__in=Video.objects.all())


def lacking() -> QuerySet[Analysis]:
    """It follows from the library as it stands, so that nothing can be missed."""
    complete = searchable().filter(revision=F("video__analysis__revision"))
    return analyses().exclude(video__in=complete.values("video"))


def due() -> QuerySet[Analysis]:
    """The newest first, less those that failed a short while ago."""
    put_off = Description.objects.filter(retry_at__gt=timezone.now())
    return lacking().exclude(video__in=put_off.values("video")).order_by("-video__created")


def failure() -> str:
    """Why no video can be described, if that is so."""
    failed = Job.objects.filter(kind=DESCRIBE, subject=EVERYTHING, state=Job.State.FAILED)
    return failed.values_list("error", flat=True).first() or ""


@receiver(queue.housekeeping)
def _keep_up(starting: bool, **signal: Any) -> None:
    if starting and not queue.on_hold(DESCRIBE):  # the weights, the network or the file may be back
        try_again()
    else:
        queue_what_is_due()


def queue_what_is_due() -> None:
    if queue.on_hold(DESCRIBE):
        return
    over = {"state": Job.State.FAILED, "lease_until__lt": timezone.now() - _AFTER_A_FAILURE}
    if is_on() and not Job.objects.filter(kind=DESCRIBE).exclude(**over).exists() and due().exists():
        queue.add(DESCRIBE, subject=EVERYTHING)


@transaction.atomic
def try_again() -> None:
    Description.objects.exclude(retry_at=None).update(retry_at=None)
    queue.cancel(Job.objects.filter(kind__in=[DESCRIBE, PHRASE], state=Job.State.FAILED))
    queue_what_is_due()


@transaction.atomic
def turn(on: bool, user: User | None) -> None:
    """Turned off, it keeps what is described, and forgets what people searched for."""
    if on != is_on():
        SearchSwitch.objects.create(on=on, user=user)
    if on:
        try_again()
    else:
        queue.cancel(Job.objects.filter(kind__in=[DESCRIBE, PHRASE], subject=EVERYTHING))
        Phrase.objects.all().delete()
    push.notify(TOPIC)


@transaction.atomic
def forget(user: User | None) -> None:
    """Turn it off, and give its disk space back."""
    turn(False, user)
    queue.add(DESCRIBE, subject=FORGET)
