"""Who may share, what a link shows, and when it ends."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, Q, QuerySet, Sum, When
from django.utils import timezone

from accounts import push
from accounts.models import User
from library.access import shareable_videos
from ranking.blind import unfinished_ids
from reels import outputs
from reels.contents import Contents
from reels.formats import FILM
from reels.models import Output, Reel, Share

TOPIC = "shares"
NO_ADDRESS = "This server has no public address, so it cannot make links."


def listed_for(user: User) -> QuerySet[Share]:
    """Those that this user sees and may revoke."""
    shares = Share.objects.all() if user.is_admin else Share.objects.filter(reel__owner=user)
    return with_files(shares)


def with_files(shares: QuerySet[Share]) -> QuerySet[Share]:
    whole = shares.select_related("reel__owner", "shown", "coming")
    return whole.defer("reel__rows", "shown__recipe", "coming__recipe")


def standing_first(shares: QuerySet[Share]) -> QuerySet[Share]:
    return shares.order_by(Case(When(ended="", then=0), default=1), "-created", "id")


def described(user: User, shares: list[Share]) -> list[dict[str, Any]]:
    """Where each stands, for a list."""
    jobs = outputs.jobs_of(share.coming for share in checked(shares) if share.coming)
    scoring = set(map(str, unfinished_ids(user)))
    return [
        {
            "share": share,
            "job": share.coming and jobs.get(share.coming.subject),
            "ready": bool(share.shown and share.shown.ready),
            "latest": share.coming or share.shown,
            # The reel would tell a rater which rallies score best.
            "withheld": any(
                each and scoring.intersection(each.videos) for each in (share.shown, share.coming)
            ),
        }
        for share in shares
    ]


def hindrance(contents: Contents) -> str:
    """Why no link can be made of this, or nothing."""
    if not settings.PUBLIC_URL:
        return NO_ADDRESS
    allowed = _allowed(contents.user)
    if titles := [video.title for key, video in contents.videos.items() if key not in allowed]:
        others = f" and {len(titles) - 1} more" * (len(titles) > 1)
        return (
            f"You may not share “{titles[0]}”{others} by link. "
            "The owner of a video's collection can allow it there."
        )
    return ""


@transaction.atomic
def create(reel: Reel, share_id: UUID, title: str, days: int | None) -> None:
    if not Share.objects.filter(pk=share_id).exists():
        expires = timezone.now() + timedelta(days=days) if days else None
        update(Share.objects.create(id=share_id, reel=reel, title=title, expires=expires))


@transaction.atomic
def update(share: Share) -> None:
    """Have the link show the reel as it is now. It keeps its earlier file until the new one is rendered."""
    reel = Reel.objects.get(pk=share.reel_id)
    if cause := hindrance(contents := Contents(reel.owner, reel.clips)):
        raise ValidationError(cause)
    if _fill_the_room(Share.objects.exclude(pk=share.pk)):
        raise ValidationError("Shared reels fill the room that this server has for them. Revoke some links.")
    output = outputs.ask_for(reel, contents, FILM)
    files = {"shown": output, "coming": None} if output.ready else {"coming": output}
    if not _standing(Share.objects.filter(pk=share.pk)).update(**files):
        raise ValidationError("This link has ended. Make a new one.")
    push.notify(TOPIC)


def show(output: Output) -> None:
    """To the links that wait for it, if there is still room: many can be made before any takes some."""
    waiting = Share.objects.filter(coming=output)
    shown = {} if _fill_the_room(Share.objects.exclude(coming=output)) else {"shown": output}
    if waiting.update(**shown, coming=None):
        push.notify(TOPIC)


def _fill_the_room(shares: QuerySet[Share]) -> bool:
    files = Output.objects.filter(pk__in=shares.exclude(shown=None).values("shown"))
    return bool((files.aggregate(total=Sum("size"))["total"] or 0) >= settings.REELS_LIMIT_BYTES)


@transaction.atomic
def end(share: Share, why: Share.Ending) -> None:
    """For good: nothing brings an ended link back."""
    Share.objects.filter(pk=share.pk, ended="").update(ended=why, shown=None, coming=None)
    push.notify(share.reel.topic, TOPIC)


def opened_by(token: str) -> Share | None:
    """Checked at every request, so that a link ends at once, with or without a worker."""
    return next(iter(checked(with_files(Share.objects.filter(token=token, ended="")))), None)


def end_those_due() -> None:
    checked(with_files(Share.objects.filter(ended="")))


def checked(shares: Iterable[Share]) -> list[Share]:
    """Those that stand. One whose time or right has gone is ended here."""
    allowed: dict[int, set[str]] = {}
    standing = []
    for share in shares:
        if not share.ended:
            if (owner := share.reel.owner).pk not in allowed:
                allowed[owner.pk] = _allowed(owner)
            if share.expires and share.expires <= timezone.now():
                share.ended = Share.Ending.EXPIRED
            elif (file := share.shown or share.coming) and not allowed[owner.pk].issuperset(file.videos):
                share.ended = Share.Ending.LAPSED
            if share.ended:
                end(share, Share.Ending(share.ended))
        if not share.ended:
            standing.append(share)
    return standing


def _standing(shares: QuerySet[Share]) -> QuerySet[Share]:
    return shares.filter(Q(expires=None) | Q(expires__gt=timezone.now()), ended="")


def _allowed(user: User) -> set[str]:
    ids = shareable_videos(user).values_list("id", flat=True) if user.is_active else ()
    return set(map(str, ids))
