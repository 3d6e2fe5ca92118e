"""Reading and appending to a profile's log."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction

from accounts import push
from accounts.models import User
from feedback.models import Entry, Profile


class Line(NamedTuple):
    """An entry, as it is kept in memory."""

    id: int
    client_id: UUID
    created: datetime
    kind: str
    scope: str
    video_id: UUID | None
    start_s: float
    end_s: float
    value: dict[str, Any]


def active_profile(user: User) -> Profile:
    """The profile in use. A user's first is made when it is first needed."""
    profiles = user.profiles.filter(removed=None).order_by("-chosen")
    if profile := profiles.first():
        return profile
    with transaction.atomic():
        return profiles.first() or user.profiles.create()


def append(profile: Profile, client_id: UUID, kind: str, **columns: Any) -> None:
    """Nothing happens if the user has sent this id before."""
    entry = Entry(user_id=profile.user_id, profile=profile, client_id=client_id, kind=kind, **columns)
    Entry.objects.bulk_create([entry], ignore_conflicts=True)
    push.notify(push.user_topic(profile.user_id))


def has(user: User, client_id: UUID) -> bool:
    return Entry.objects.filter(user=user, client_id=client_id).exists()


def lines_after(profile_id: UUID, entry_id: int) -> list[Line]:
    entries = Entry.objects.filter(profile=profile_id, id__gt=entry_id)
    return list(map(Line._make, entries.values_list(*Line._fields)))


def standing(lines: Sequence[Line]) -> list[Line]:
    """The lines that count: all but the undos and what they undo. An undo can itself be undone."""
    undone: set[UUID] = set()
    kept = []
    for line in reversed(lines):
        if line.client_id in undone:
            continue
        if line.kind == Entry.Kind.UNDO:
            undone.update(map(UUID, line.value["undoes"]))
        else:
            kept.append(line)
    return kept[::-1]


def learners_topics(video_id: UUID, **signal: Any) -> list[str]:
    """Whoever learned from this video now has another taste, on their other matches too."""
    entries = Entry.objects.filter(video=video_id).order_by()
    return list(map(push.user_topic, entries.values_list("user", flat=True).distinct()))
