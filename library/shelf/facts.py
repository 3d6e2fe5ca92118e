"""Changing what is known of videos: their collection, sport, event, date, players and tags."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from accounts import push
from accounts.models import User
from library import intake
from library.access import visible_videos
from library.models import Video
from library.shelf import names
from library.shelf.filters import facts_of, names_in
from reelrank.errors import BadInput

MOST_NAMES = 200
_LISTS = {"players": "player", "tags": "tag"}


@dataclass(frozen=True)
class Change:
    values: dict[str, Any] = field(default_factory=dict)
    """New values, by the name of the video's field."""

    added: dict[str, list[str]] = field(default_factory=dict)
    removed: dict[str, list[str]] = field(default_factory=dict)
    """Names, under `players` and `tags`."""


@transaction.atomic
def apply(user: User, videos: Sequence[Video], change: Change) -> None:
    """To all of them, or with `BadInput` to none.

    A name that the user sees on any other video keeps the spelling that it has there. So a spelling is
    corrected by changing all the videos that have it at once.
    """
    others = facts_of(visible_videos(user).exclude(pk__in=[each.pk for each in videos]))
    known = {kind: {names.key(name): name for name in own} for kind, own in names_in(others).items()}

    def spelled(kind: str, name: str) -> str:
        return known[kind].get(names.key(name), name)

    values = dict(change.values)
    if "event" in values:
        values["event"] = spelled("event", values["event"])
    for column in _LISTS.keys() & values.keys():
        values[column] = [spelled(_LISTS[column], name) for name in values[column]]
    lists = [each for each in _LISTS if each in values or change.added.get(each) or change.removed.get(each)]
    for video in videos:
        for column, value in values.items():
            setattr(video, column, value)
        for column in lists:
            added = [spelled(_LISTS[column], name) for name in change.added.get(column, ())]
            now = _edited(getattr(video, column), added, change.removed.get(column, []))
            if len(now) > MOST_NAMES:
                raise BadInput(f"“{video}” would have more than {MOST_NAMES} {column}.")
            setattr(video, column, now)
        video.save(update_fields={*values, *lists})
    push.notify(push.ACCESS)


@transaction.atomic
def edit(user: User, video: Video, change: Change) -> None:
    """As `apply`, and a new mode has the video analysed again."""
    apply(user, [video], change)
    if "mode" in change.values:
        intake.analyse_again(video)


def _edited(held: list[str], added: list[str], removed: list[str]) -> list[str]:
    """A name that is added again keeps its place, in the new spelling."""
    gone = set(map(names.key, removed))
    kept = {names.key(name): name for name in held if names.key(name) not in gone}
    return list((kept | {names.key(name): name for name in added}).values())
