"""From what a user typed to its vector, which a worker makes since the web process loads no model."""

from dataclasses import dataclass
from hashlib import sha256

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from library.jobs import queue
from library.models import Job
from library.models.words import Phrase
from library.words.switch import EVERYTHING, PHRASE
from reelrank.search.sketch import SEARCH_VERSION

MOST_KEPT, MOST_PENDING = 200, 5
"""For one user."""


@dataclass(frozen=True)
class Lookup:
    """With neither, a worker is at it."""

    vector: bytes = b""
    problem: str = ""


def look_up(user: User, text: str) -> Lookup:
    """A page asks again at every push, and queueing a job is a push, so only a lacking job is queued."""
    digest = sha256(f"{SEARCH_VERSION} {text}".encode()).hexdigest()
    own = Phrase.objects.filter(user=user)
    known = own.filter(digest=digest).first()
    if known and known.vector:
        return Lookup(bytes(known.vector))
    jobs = Job.objects.filter(kind=PHRASE)
    # A failure stands until its lease would have ended. Searching after that tries again.
    if failed := jobs.filter(state=Job.State.FAILED, lease_until__gt=timezone.now()).first():
        return Lookup(problem=failed.error)
    crowded = not known and own.filter(vector=None).count() >= MOST_PENDING
    if not (known or crowded):
        with transaction.atomic():
            own.get_or_create(user=user, digest=digest, defaults={"text": text})
            own.filter(id__in=list(own.order_by("-id").values_list("id", flat=True)[MOST_KEPT:])).delete()
    if not jobs.exclude(state=Job.State.FAILED).exists():
        queue.add(PHRASE, subject=EVERYTHING)
    return Lookup(problem=f"{MOST_PENDING} of your searches are waiting already." if crowded else "")
