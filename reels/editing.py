"""Changes to a reel. Each change of its clips counts once, however often it is sent, and can be undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404

from accounts import push
from reels import choosing
from reels.models import Clip, Reel, Step

_UNDOABLE = 100


@contextmanager
def changing(reel: Reel) -> Iterator[Reel]:
    """The reel as it stands, held against other tabs, and then saved and pushed."""
    with transaction.atomic():
        held = get_object_or_404(Reel.objects.select_for_update(), pk=reel.pk)
        yield held
        held.save()
        push.notify(reel.topic)


def set_fields(reel: Reel, **fields: Any) -> None:
    with changing(reel) as held:
        for name, value in fields.items():
            setattr(held, name, value)


def add(reel: Reel, client_id: UUID, clip: Clip) -> None:
    """A reel that runs in match order stays so. In a countdown a clip comes first, and otherwise last."""

    def added(clips: list[Clip]) -> list[Clip]:
        if not (new := choosing.unseen_part(clip, clips)):
            raise ValidationError("That rally is in this reel already.")
        choosing.check_count(len(clips) + 1)
        if reel.order == Reel.Order.COUNTDOWN:
            return [new, *clips]
        videos = {video: at for at, video in enumerate(dict.fromkeys(each.video for each in [*clips, new]))}

        def in_match_order(some: list[Clip]) -> list[Clip]:
            return sorted(some, key=lambda each: (videos[each.video], each.start_s))

        return in_match_order([*clips, new]) if in_match_order(clips) == clips else [*clips, new]

    _step(reel, client_id, added, listed=True)


def drop(reel: Reel, client_id: UUID, key: str) -> None:
    _step(reel, client_id, lambda clips: [clip for clip in clips if clip.key != key])


def move(reel: Reel, client_id: UUID, key: str, place: int) -> None:
    """`place` counts from 0."""

    def moved(clips: list[Clip]) -> list[Clip]:
        others = [clip for clip in clips if clip.key != key]
        return [*others[:place], *(clip for clip in clips if clip.key == key), *others[place:]]

    _step(reel, client_id, moved)


def choose_again(reel: Reel, client_id: UUID, length_s: float | None, order: str) -> None:
    """From the same filter, by the taste of today."""
    clips = choosing.chosen(choosing.found_by(reel.owner, reel.query), length_s, order)
    _step(reel, client_id, lambda _: clips, target_s=length_s, order=order, listed=True)


def undo(reel: Reel, client_id: UUID) -> None:
    with changing(reel) as held:
        if _was_taken(held, client_id):
            return
        held.steps.create(user_id=held.owner_id, client_id=client_id)
        if last := held.steps.filter(before__isnull=False).last():
            for name, value in (last.before or {}).items():
                setattr(held, name, value)
            last.before = None
            last.save()


def _step(reel: Reel, client_id: UUID, change: Callable[[list[Clip]], list[Clip]], **fields: Any) -> None:
    with changing(reel) as held:
        if _was_taken(held, client_id):
            return
        clips = change(held.clips)
        before = {name: getattr(held, name) for name in ("rows", *fields)} if clips != held.clips else None
        held.steps.create(user_id=held.owner_id, client_id=client_id, before=before)
        for name, value in (fields | {"rows": clips}).items():
            setattr(held, name, value)
        undoable = held.steps.filter(before__isnull=False).order_by("-id").values_list("id", flat=True)
        held.steps.filter(pk__in=list(undoable[_UNDOABLE:])).delete()


def _was_taken(reel: Reel, client_id: UUID) -> bool:
    return Step.objects.filter(user=reel.owner_id, client_id=client_id).exists()
