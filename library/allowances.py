"""How much each user stores, and may store. Files that were imported in place take no room."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import Sum
from django.db.models.functions import Coalesce
from django.dispatch import receiver

from accounts.models import User
from library.jobs import queue
from library.models import SourceFile, Upload
from library.models.uploads import Allowance


@dataclass
class Use:
    """In bytes. An unfinished upload counts with its whole size."""

    limit: int
    has_own_limit: bool = False
    videos: int = 0
    binned: int = 0
    unfinished: int = 0

    @property
    def total(self) -> int:
        return self.videos + self.binned + self.unfinished


def uses(users: Sequence[User]) -> list[Use]:
    found: dict[int, Use] = defaultdict(lambda: Use(settings.USER_LIMIT_BYTES))
    for user_id, limit in Allowance.objects.filter(user__in=users).values_list("user", "limit_bytes"):
        found[user_id] = Use(limit, has_own_limit=True)
    files = SourceFile.objects.filter(location__startswith="videos/", size__isnull=False)
    files = files.annotate(payer=Coalesce("uploader", "video__collection__owner"))
    files = files.filter(payer__in=[user.pk for user in users])
    for user_id, size in files.filter(video__binned=None).values_list("payer").annotate(Sum("size")):
        found[user_id].videos = size
    for user_id, size in files.exclude(video__binned=None).values_list("payer").annotate(Sum("size")):
        found[user_id].binned = size
    for user_id, size in Upload.objects.filter(user__in=users).values_list("user").annotate(Sum("size")):
        found[user_id].unfinished = size
    return [found[user.pk] for user in users]


def use_of(user: User) -> Use:
    return uses([user])[0]


def set_limit(user: User, limit_bytes: int | None) -> None:
    """None is the server's. A limit below what the user has stops new uploads, and deletes nothing."""
    if limit_bytes is None:
        Allowance.objects.filter(user=user).delete()
    else:
        Allowance.objects.update_or_create({"limit_bytes": limit_bytes}, user=user)


@receiver(queue.housekeeping)
def _measure_earlier_uploads(starting: bool, **signal: Any) -> None:
    if starting:
        for file in list(SourceFile.objects.filter(location__startswith="videos/", size=None).defer("clock")):
            with suppress(OSError):
                SourceFile.objects.filter(pk=file.pk).update(size=file.path.stat().st_size)
