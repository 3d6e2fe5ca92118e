"""Rallies by your own taste, best first, with the filters of the Rallies page."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.http import QueryDict
from ninja import Query
from pydantic import Field

from accounts.models import User
from accounts.roles import SignedInRequest
from feedback.browse.filters import matching
from feedback.browse.form import RallyFilter
from feedback.browse.pages import at_moment, listing_of
from feedback.cards import cards_of
from hlsite.api.errors import Refused
from hlsite.api.notes import Outcome
from hlsite.api.operations import Resource
from hlsite.api.segments import Features, Played
from hlsite.api.shapes import Page, Paging, Span, ends_of, parameters_of
from hlsite.api.videos import VideoQuery
from library.access import video_to_see
from library.player import analysed
from ranking.blind import Unfinished, unfinished_ids
from reelrank.models.ranker import WEIGHED

resource = Resource("Ranking", __doc__)

RallyQuery = parameters_of(
    "RallyQuery",
    RallyFilter(User(), QueryDict()).fields,
    {
        "words": "What the picture shows, if search by words is on.",
        "playing": "A player of the rally.",
        "won_by": "A player who won it.",
        "not_lost_by": "A player who played it and did not lose it.",
        "sort": "A measure, with `-` for most first. The usual is `-score`, or with words, `words`.",
    },
)
_NO_WORDS = {
    "off": "Search by words is off on this server.",
    "pending": "The search by words is still running. Try again in a moment.",
}


class Rally(Played):
    video: UUID
    title: str = Field(description="Of its video.")
    score: float = Field(description="By your taste, from 0.1 to 1.")
    parts: dict[str, float | None] = Field(description="The score of each subspace.")
    why: str
    replays: list[Span]
    features: Features
    mark: bool | None = Field(description="Whether you have marked it as satisfying.")
    played: bool


class Noted(Outcome):
    tags: list[str]
    texts: list[str]


class Ranked(Rally):
    place: int = Field(description="In this order, from 1.")
    notes: Noted


class Ranking(Page[Ranked]):
    withheld: int = Field(description="How many videos are left out until you finish scoring them.")
    undescribed: int = Field(description="How many videos a search by words cannot look into yet.")


@resource.route("GET /rallies", 409, 422)
def rank_library(
    request: SignedInRequest,
    rallies: Query[RallyQuery],  # type: ignore[valid-type]
    videos: Query[VideoQuery],
    paging: Query[Paging],
) -> Ranking:
    """Rank all the videos that you see.

    A search by `words` answers 409 until a worker has read the phrase.
    """
    return _ranking(request, request.GET, paging)


@resource.route("GET /videos/{uuid:video_id}/ranking", 403, 409, 422)
def rank_video(
    request: SignedInRequest,
    video_id: UUID,
    rallies: Query[RallyQuery],  # type: ignore[valid-type]
    paging: Query[Paging],
) -> Ranking:
    """Rank one video.

    A rater is refused until they finish scoring it.
    """
    analysed(video_to_see(request.user, video_id))
    if video_id in unfinished_ids(request.user):
        raise Unfinished
    query = request.GET.copy()
    query["video"] = str(video_id)
    return _ranking(request, query, paging)


def rally_of(card: dict[str, Any]) -> dict[str, Any]:
    """The fields of `Rally`, from the card that a page draws."""
    return card | {
        **ends_of(card["span"]),
        "playback": card.get("moment", card["playback"]),
        "picture_url": card["picture"],
        "parts": dict(zip(WEIGHED, card["parts"], strict=False)),
        "features": card["features"] | card["extras"],
    }


def _ranking(request: SignedInRequest, query: QueryDict, paging: Paging) -> Ranking:
    found = matching(request.user, query)
    if (words := found.words) and words.state != "ready":  # an empty list would say that nothing matches
        raise Refused(422 if words.state == "failed" else 409, _NO_WORDS.get(words.state, words.message))

    def described(rows: list[Any]) -> Iterator[dict[str, Any]]:
        indices = list(map(int, rows))
        cards = cards_of(listing_of(found, indices), whole=True)
        for at, (index, card, notes) in enumerate(zip(indices, cards, found.notes(indices), strict=True)):
            if words:
                card |= at_moment(found.rallies.locate(index)[0].analysis, card, words.moments_s[index])
            yield rally_of(card) | {"place": paging.offset + at + 1, "notes": notes}

    unseen = {"withheld": found.withheld, "undescribed": words.undescribed if words else 0}
    return Ranking.of(request, paging, found.indices, described, **unseen)
