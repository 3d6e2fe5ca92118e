"""Reading and appending to a profile's log."""

from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.http import Http404

from accounts import push, turns
from accounts.models import User
from feedback.models import Entry, Profile

_AFTER = "SELECT * FROM feedback_entry WHERE profile_id = %s AND id > %s ORDER BY id"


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
    if profile := _chosen_last(user):
        return profile
    with transaction.atomic():
        return _chosen_last(user) or user.profiles.create()


def _chosen_last(user: User) -> Profile | None:
    kept = [each for each in Profile.of(user) if not each.removed]
    return max(kept, key=lambda each: each.chosen, default=None)


def named_profile(user: User, profile_id: UUID) -> Profile:
    """Someone else's is as absent as one that does not exist."""
    for profile in Profile.of(user):
        if profile.pk == profile_id:
            return profile
    raise Http404


def append(profile: Profile, client_id: UUID, kind: str, **columns: Any) -> None:
    """Nothing happens if the user has sent this id before."""
    entry = Entry(user_id=profile.user_id, profile=profile, client_id=client_id, kind=kind, **columns)
    with turns.own_rows(profile.user_id):
        Entry.objects.bulk_create([entry], ignore_conflicts=True)
    push.notify(push.user_topic(profile.user_id))


def has(user: User, client_id: UUID) -> bool:
    return Entry.objects.filter(user=user, client_id=client_id).exists()


def lines_after(profile_id: UUID, entry_id: int) -> list[Line]:
    """In plain SQL, since this is read at every mark."""
    entries = Entry.objects.raw(_AFTER, [profile_id.hex, entry_id])
    return list(map(Line._make, map(attrgetter(*Line._fields), entries.iterator())))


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
