"""New reels. Each takes the id that its client made, so that a request sent twice makes one."""

import uuid
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, QueryDict
from django.shortcuts import get_object_or_404

from accounts.models import User
from feedback.browse.filters import Matching, matching
from library.models import Video
from ranking.live_model import live_model
from ranking.snapshot import snapshot
from reelrank.records import Span
from reelrank.reels.render.options import MAX_TITLE_LENGTH
from reelrank.timecode import timecode
from reels import choosing
from reels.access import own_reels, usable_videos
from reels.models import Clip, Reel

MOST_PLAYERS = 100


def make(user: User, reel_id: UUID, query: str, length_s: float | None, order: str, title: str) -> Reel:
    """From the rallies that the filter in `query` gives. With no length, it is all of the play."""
    return make_of(choosing.found_by(user, query), user, reel_id, query, length_s, order, title)


def make_of(
    found: Matching, user: User, reel_id: UUID, query: str, length_s: float | None, order: str, title: str
) -> Reel:
    """As `make`, for a caller who has what the filter gives."""
    clips = choosing.chosen(found, length_s, order)
    title = title or usual_title(found, length_s)
    return _create(user, reel_id, title, rows=clips, query=query, target_s=length_s, order=order)


def make_for_players(
    user: User, client_id: UUID, query: str, length_s: float | None, order: str, title: str
) -> tuple[list[Reel], list[str]]:
    """A reel for each player, without the rallies that they lost; and the players who have no other."""
    everyone = choosing.found_by(user, query)
    if not (players := everyone.players()):
        raise ValidationError("No players are named in these videos. Name them on a match's page first.")
    if len(players) > MOST_PLAYERS:
        raise ValidationError(f"{len(players)} players are over the limit of {MOST_PLAYERS}. Filter first.")
    reels, without, title = [], [], title or usual_title(everyone, length_s)
    for name in players:
        own = QueryDict(query, mutable=True)
        own["not_lost_by"] = name
        if len((found := matching(user, own)).indices):
            reel_id = uuid.uuid5(client_id, name)
            reels.append(make_of(found, user, reel_id, own.urlencode(), length_s, order, f"{name}: {title}"))
        else:
            without.append(name)
    return reels, without


def make_of_rally(user: User, reel_id: UUID, video_id: UUID, span: Span, *, listed: bool) -> Reel:
    """A reel of one clip. One that is made only for sharing is used again, and so keeps its links."""
    video, clip = rally_clip(user, video_id, span)
    query = f"video={video.id}"
    if not listed:
        for earlier in own_reels(user).filter(listed=False, query=query):
            if [each[1:] for each in earlier.clips] == [clip[1:]]:
                return earlier
    title = f"{video.title}: my reel" if listed else f"{video.title} at {timecode(span.start_s)}"
    return _create(user, reel_id, title, rows=[clip], query=query, listed=listed)


def rally_clip(user: User, video_id: UUID, span: Span) -> tuple[Video, Clip]:
    video = get_object_or_404(usable_videos(user), pk=video_id)
    if not (scored := snapshot(live_model()).video(video.id)):
        raise Http404
    if (clip := choosing.clip_for(scored, span)).length_s <= 0:
        raise ValidationError("That time lies past the end of the video.")
    return video, clip


def usual_title(found: Matching, length_s: float | None) -> str:
    ids = choosing.video_ids(found)
    source = f"{len(ids)} matches" if ids[1:] else Video.objects.get(pk=ids[0]).title
    return f"Best of {source}" if length_s else f"{source} without dead time"


@transaction.atomic
def _create(user: User, reel_id: UUID, title: str, **fields: Any) -> Reel:
    originals = own_reels(user).exclude(originals="").values_list("originals", flat=True).first() or ""
    fields |= {"owner": user, "title": title[:MAX_TITLE_LENGTH], "originals": originals}
    reel, _ = Reel.objects.get_or_create(pk=reel_id, defaults=fields)
    if reel.owner_id != user.pk:
        raise Http404
    return reel
