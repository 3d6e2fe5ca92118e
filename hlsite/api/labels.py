"""Scoring rallies, for raters and admins. Until you finish a video, you see no score of it but your own."""

from collections.abc import Iterator
from typing import Any, Literal
from uuid import UUID

from django.db import transaction
from ninja import Query
from pydantic import Field

from accounts.models import User
from accounts.roles import SignedInRequest, require_admin, require_rater
from hlsite.api import videos
from hlsite.api.errors import valid
from hlsite.api.operations import Resource
from hlsite.api.segments import Played, played
from hlsite.api.shapes import Answer, Body, Page, Paging, RallyReceipt, Span, Spanned, Undoing
from library.access import video_to_see, visible_videos
from library.models import Video
from library.player import analysed
from ranking.blind import unfinished_ids
from ranking.desk import sittings
from ranking.desk.forms import LabelForm
from ranking.desk.order import random_order, unsure_order
from ranking.labels import Ratings
from ranking.models import Label
from ranking.sheets.export import labels_table
from reelrank.models.scale import HIGHEST, LOWEST

resource = Resource("Labels", __doc__)

Kind = Literal["score", "grade", "skip", "no_rally"]
_GRADES = ", ".join(f"{score} ({name})" for name, score in Label.GRADES.items())


class OwnLabel(Answer):
    client_id: UUID
    kind: Kind
    score: float | None


class ToScore(Played):
    label: OwnLabel | None = Field(description="Your latest word on it.")


class Desk(Page[ToScore]):
    judged: int = Field(description="How many you have scored, or said to be no rally.")


class Rating(Span):
    rater: str
    score: float | None
    label: str | None
    in_use: bool = Field(description="Whether it falls on a rally that is kept.")


class DeskOrder(Paging):
    order: Literal["random", "unsure"] = Field(
        default="random", description="Your own fixed shuffle, or first what a model would learn most from."
    )


class NewLabel(Spanned):
    kind: Kind = "score"
    score: float | None = Field(
        default=None,
        ge=LOWEST,
        le=HIGHEST,
        description=f"Null takes yours back. A grade is one of {_GRADES}.",
    )


class Closing(Body):
    closed: bool


@resource.route("GET /scoring", 403)
def list_waiting(request: SignedInRequest, paging: Query[Paging]) -> Page[videos.Video]:
    """The videos that wait for your scores."""
    require_rater(request.user)
    return videos.page_of(request, paging, sittings.waiting_ids(request.user))


@resource.route("GET /videos/{uuid:video_id}/scoring", 403, 409)
def list_to_score(request: SignedInRequest, video_id: UUID, asked: Query[DeskOrder]) -> Desk:
    """Its rallies in the order of your desk, each with your label."""
    analysis = analysed(_to_score(user := request.user, video_id))
    ratings = Ratings.of(analysis, sittings.own_labels(user.pk, video_id))
    own = {analysis.kept[index]: said for index, said in ratings.words.get(user.pk, {}).items()}

    def described(rows: list[int]) -> Iterator[dict[str, Any]]:
        return (played(analysis, row) | {"label": own.get(row)} for row in rows)

    rows = (unsure_order if asked.order == "unsure" else random_order)(user, analysis)
    return Desk.of(request, asked, rows, described, judged=ratings.judged(user.pk))


@resource.route("GET /videos/{uuid:video_id}/labels", 403)
def list_labels(request: SignedInRequest, video_id: UUID, paging: Query[Paging]) -> Page[Rating]:
    """Every rater's labels, for an admin.

    One who is scoring the video gets only their own.
    """
    video = visible_videos(request.user).filter(pk=video_to_see(request.user, video_id).pk)
    require_admin(request.user)
    table = labels_table(video, request.user, unfinished_ids(request.user), features=False, pseudonyms=False)
    return Page[Rating].of(
        request, paging, [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    )


@resource.route("POST /videos/{uuid:video_id}/labels", 403, 409, 422)
@transaction.atomic
def add_label(request: SignedInRequest, video_id: UUID, body: NewLabel) -> RallyReceipt:
    """Score a rally, by its span.

    The label that leaves no rally waiting finishes the video.
    """
    analysis = analysed(video := _to_score(request.user, video_id))
    sittings.enter(request.user, video, **valid(LabelForm(body.model_dump())).cleaned_data)
    return RallyReceipt(client_id=body.client_id, row=analysis.row_at(body.start_s, body.end_s))


@resource.route("POST /videos/{uuid:video_id}/labels/undo", 403, 422)
@transaction.atomic
def undo_label(request: SignedInRequest, video_id: UUID, body: Undoing) -> None:
    """Undo one of your labels."""
    sittings.undo(request.user, _to_score(request.user, video_id), body.client_id, body.undoes)


@resource.route("POST /videos/{uuid:video_id}/labels/finish", 403)
@transaction.atomic
def finish_scoring(request: SignedInRequest, video_id: UUID) -> None:
    """Finish the video as it stands, and see its ranking."""
    sittings.finish(request.user.pk, [_to_score(request.user, video_id).id])


@resource.route("PUT /videos/{uuid:video_id}/labels/closed", 403)
def close_scoring(request: SignedInRequest, video_id: UUID, body: Closing) -> None:
    """Stop asking raters to score it, or ask them again.

    For admins.
    """
    video = visible_videos(request.user).filter(pk=video_to_see(request.user, video_id).pk)
    require_admin(request.user)
    sittings.set_closed(video, body.closed)


def _to_score(user: User, video_id: UUID) -> Video:
    video = video_to_see(user, video_id)
    require_rater(user)
    return video
