"""What a page's script draws a list's cards from, and what stands above and below them."""

import math
from functools import lru_cache
from itertools import islice
from typing import Any
from uuid import UUID

import numpy as np

from feedback.lists import Listing
from feedback.sessions import LIBRARY, rally_url
from library.models import Video
from ranking.scored import Scored
from reelrank.records import Floats


def list_state(listing: Listing) -> dict[str, Any]:
    """The context of the templates that every list shares."""
    session, history = listing.session, listing.history
    said = [mark.satisfying for mark in history.open_marks(session).values()]
    cards = cards_of(listing, whole=not session.place.video_id)
    return {
        "profile": listing.profile,
        "scene_sources": listing.scene_sources,
        "servings": listing.servings,
        "session": session,
        "settings": session.settings,
        "entries_url": session.place.entries_url,
        "marks_learned": history.ranks_by_marks,
        "listable": bool(listing.visible.any()),
        "passing": len(listing.passing),
        "round_number": len(session.rounds) + 1,
        "last_round": session.rounds[-1] if session.rounds else None,
        "satisfying": said.count(True),
        "not_for_me": said.count(False),
        "may_submit": bool(session.marked) or any(card["mark"] is not None for card in cards),
        "may_undo": bool(session.last_mark or session.rounds),
        "sight": "" if session.place.video_id else _sight(listing),
        "standing": {
            "profile": listing.profile.pk.hex,
            "round": f"{listing.profile.pk} {session.number} {len(session.rounds)}",
            "last": _last_step(listing),
            "cards": cards,
            "marks": _marks_of_holdable(listing),
            "dividers": _dividers(listing),
        },
    }


def shown_scores(scores: Floats) -> list[float]:
    """Rounded down, so that no rally under the divider shows a score that would pass."""
    return (np.floor(scores * 100 + 1e-9) / 100).tolist()


def cards_of(listing: Listing, *, whole: bool) -> list[dict[str, Any]]:
    """A page with no video of its own needs them `whole`, with all that the player needs."""
    groups = dict.fromkeys(listing.passing, "passing") | dict.fromkeys(listing.next_best, "next_best")
    if listing.session.place == LIBRARY:
        groups |= dict.fromkeys(listing.seen[: listing.session.settings.m], "seen")
    indices, history = list(groups), listing.history
    located = list(map(listing.rallies.locate, indices))
    rallies = [_rally(video, own) for video, own in located]
    values = [rally["features"] | rally["extras"] for rally in rallies]
    reasons = history.taste.reasons(listing.rallies.assessment, indices, values, scores=listing.scores)
    scores = shown_scores(listing.scores[indices])
    titles = _titles([video for video, _ in located]) if whole else None

    cards = []
    for at, (video, own) in enumerate(located):
        video_id, row = video.analysis.video_id, int(video.kept[own])
        mark, parts = history.marks.get((video_id, row)), video.assessment.subspaces[own].tolist()
        parts += [] if video.assessment.scene is None else [float(video.assessment.scene[own])]
        card = {
            "key": row,
            "group": groups[indices[at]],
            "span": rallies[at]["span"],
            "picture": f"{video.analysis.pictures_url}{row}.jpg",
            "score": scores[at],
            "parts": [None if math.isnan(part) else round(part, 2) for part in parts],
            "why": reasons[at].words,
            "mark": mark.satisfying if mark else None,
        }
        if merged := listing.merged.get(indices[at]):
            first, last = (own + index - indices[at] for index in (merged[0], merged[-1]))
            card["moment"] = [float(video.playback_s[first, 0]), float(video.playback_s[last, 1])]
        if titles is not None:
            card |= rallies[at] | {"key": _key(video, row), "video": video_id, "row": row}
            card |= {"title": titles.get(video_id, ""), "stream": video.analysis.stream_url}
            card |= {"mode": video.analysis.mode}
            card |= {"url": rally_url(video_id, rallies[at]["span"][0])}
            card |= {"played": history.watched.get((video_id, row), False)}
        cards.append(card)
    return cards


@lru_cache(maxsize=512)
def _rally(video: Scored, index: int) -> dict[str, Any]:
    """From one mark to the next, most of a list stays. Shared, so never changed."""
    return video.rally(index)


def _key(video: Scored, row: int) -> str:
    return f"{video.analysis.id}-{row}"


def _sight(listing: Listing) -> str:
    """The analyses whose cards a page may hold on to. A card's key begins with one of these."""
    return listing.rallies.sight(listing.video_ids).analysis_ids


def _last_step(listing: Listing) -> dict[str, Any] | None:
    """What "Undo" names: the session's last mark, with its card's key if it shows, or else its last round."""
    session, marks = listing.session, listing.history.marks
    if not session.last_mark:
        return {"id": session.rounds[-1].id.hex} if session.rounds else None
    step: dict[str, Any] = {"id": session.last_mark.hex}
    marked = (rally for rally in reversed(list(session.seen)) if rally in marks)
    bearing = (rally for rally in marked if marks[rally].id == session.last_mark)
    for index in listing.rallies.indices(islice(bearing, 1)):
        if listing.visible[index]:
            video, own = listing.rallies.locate(index)
            row = int(video.kept[own])
            step["row"] = row if session.place.video_id else _key(video, row)
    return step


def _marks_of_holdable(listing: Listing) -> dict[str, bool | None]:
    marks = {}
    for video, own in map(listing.rallies.locate, listing.holdable()):
        row = int(video.kept[own])
        mark = listing.history.marks.get((video.analysis.video_id, row))
        marks[_key(video, row)] = mark.satisfying if mark else None
    return marks


def _dividers(listing: Listing) -> dict[str, str]:
    count, conf = len(listing.passing), listing.session.settings.conf
    few = {0: "None scores", 1: "Only 1 scores"}.get(count, f"Only {count} score")
    dividers = {"next_best": f"{few} {conf} or more. Next best:"}
    return dividers | {"seen": "Seen in this round"} if listing.session.place == LIBRARY else dividers


def _titles(videos: list[Scored]) -> dict[UUID, str]:
    named = Video.objects.filter(pk__in={each.analysis.video_id for each in videos})
    return dict(named.values_list("id", "title"))
