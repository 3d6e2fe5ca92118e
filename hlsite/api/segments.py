"""A video's rallies in the order of play, and the edits that change them for everyone."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db import transaction
from ninja import Query
from pydantic import BeforeValidator, Field

from accounts.roles import SignedInRequest
from feedback.browse.measures import MEASURES, SCORE
from hlsite.api.errors import valid
from hlsite.api.operations import Resource
from hlsite.api.shapes import (
    Address,
    Page,
    Paging,
    Receipt,
    Seconds,
    Span,
    Spanned,
    Undoing,
    ends_of,
    one_of,
)
from library import edits, models
from library.access import video_to_manage, video_to_see
from library.corrections import entering
from library.corrections.views import CorrectionForm
from library.forms import EditForm
from library.player import analysed
from ranking.blind import unfinished_ids

resource = Resource("Segments", __doc__)

Features = Annotated[
    dict[str, float | None],
    Field(
        description=" ".join(
            f"`{name}`: {each.label.lower()}{f' ({each.unit})' * bool(each.unit)}."
            for name, each in MEASURES.items()
            if name != SCORE
        )
        + " One that was not measured is null."
    ),
]


class Played(Span):
    row: int = Field(description="Its place among all segments of the analysis, from 0.")
    playback: Span = Field(description="With its lead-in and the reaction.")
    picture_url: Address


class Segment(Played):
    replays: list[Span]
    features: Features | None = Field(description="Null until you finish scoring the video.")
    left_out: str | None = Field(default=None, description="Why it is not ranked, if it is not.")


class Edit(Span):
    client_id: UUID
    kind: Literal["exclude", "restore", "trim", "split", "merge", "add"]
    spans_s: list[list[float]]
    user: Annotated[str, BeforeValidator(str)]
    created: datetime


class NewStretch(Spanned):
    kind: Literal["exclude", "restore"]


class NewCorrection(Spanned):
    kind: Annotated[str, one_of(map(str, entering.SPANS))]
    spans_s: list[Annotated[list[Seconds], Field(min_length=2, max_length=2)]] = Field(
        min_length=1, max_length=2, description="The start and end of each rally that the stretch holds."
    )


@resource.route("GET /videos/{uuid:video_id}/segments", 409)
def list_segments(request: SignedInRequest, video_id: UUID, paging: Query[Paging]) -> Page[Segment]:
    """Every segment, with its features."""
    analysis = analysed(video_to_see(request.user, video_id))
    blind = video_id in unfinished_ids(request.user)  # the features would tell what the model says

    def described(rows: list[int]) -> Iterator[dict[str, Any]]:
        for row in rows:
            rally = analysis.rallies[row]
            features = None if blind else rally["features"] | rally["extras"]
            yield rally | played(analysis, row) | {"features": features}

    return Page[Segment].of(request, paging, range(len(analysis.rallies)), described)


@resource.route("GET /videos/{uuid:video_id}/edits", 403)
def list_edits(request: SignedInRequest, video_id: UUID, paging: Query[Paging]) -> Page[Edit]:
    """The stretches and corrections that stand, oldest first."""
    made = list(video_to_manage(request.user, video_id).edits.select_related("user"))
    return Page[Edit].of(request, paging, edits.standing_among(made))


@resource.route("POST /videos/{uuid:video_id}/stretches", 403, 409, 422)
@transaction.atomic
def add_stretch(request: SignedInRequest, video_id: UUID, body: NewStretch) -> Receipt:
    """Leave a stretch out, or restore one."""
    analysis = analysed(video_to_manage(request.user, video_id))
    edits.enter_stretch(request.user, analysis, **valid(EditForm(body.model_dump())).cleaned_data)
    return Receipt(client_id=body.client_id)


@resource.route("POST /videos/{uuid:video_id}/corrections", 403, 409, 422, status=202)
@transaction.atomic
def add_correction(request: SignedInRequest, video_id: UUID, body: NewCorrection) -> Receipt:
    """Trim, split, merge or add rallies.

    From now on `spans_s` are the rallies between `start_s` and `end_s`. A worker measures them, and the
    segments have changed once the video's `measuring` is null.
    """
    analysis = analysed(video_to_manage(request.user, video_id))
    entering.correct(request.user, analysis, **valid(CorrectionForm(body.model_dump())).cleaned_data)
    return Receipt(client_id=body.client_id)


@resource.route("POST /videos/{uuid:video_id}/edits/undo", 403, 422)
@transaction.atomic
def undo_edit(request: SignedInRequest, video_id: UUID, body: Undoing) -> None:
    """Undo a stretch or a correction."""
    edits.undo(request.user, video_to_manage(request.user, video_id), body.client_id, body.undoes)


def played(analysis: models.Analysis, row: int) -> dict[str, Any]:
    """The fields of `Played`, which give no score away."""
    rally, picture = analysis.rallies[row], f"{analysis.pictures_url}{row}.jpg"
    return {"row": row, **ends_of(rally["span"]), "playback": rally["playback"], "picture_url": picture}
