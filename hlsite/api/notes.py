"""Tags and notes on rallies, who played, and who won. The ranking's filters search them."""

from typing import Annotated, Any
from uuid import UUID

from ninja import Query
from pydantic import Field

from accounts.roles import SignedInRequest
from hlsite.api.errors import valid
from hlsite.api.operations import Resource
from hlsite.api.shapes import Answer, Id, ListedName, Name, Page, Paging, Span, Spanned, ends_of
from library.access import video_to_see
from library.models.notes import Note
from library.notes import writing
from library.notes.forms import LONGEST_NOTE, MOST_TAGS
from library.notes.views import FORMS, rallies_for
from library.player import analysed

resource = Resource("Notes", __doc__)

Side = Annotated[list[Name], Field(max_length=2)]


class Remark(Answer):
    id: UUID
    author: str | None = Field(description="Null for your own.")
    tags: list[str]
    text: str
    shared: bool
    hidden: bool = Field(description="A manager has taken it off, so only you read it.")


class Outcome(Answer):
    sides: list[list[str]] = Field(description="The players of side 1, and of side 2.")
    winner: int = Field(description="Side 1 or 2, or 0 where nobody has said.")


class Notes(Outcome, Span):
    row: int
    remarks: list[Remark]


class NewRemark(Spanned):
    tags: list[ListedName] = Field(default=[], max_length=MOST_TAGS)
    text: str = Field(default="", max_length=LONGEST_NOTE)
    shared: bool = Field(default=False, description="With all who see the video.")
    replaces: list[Id] = Field(
        default=[], max_length=200, description="Your remarks that this one takes back."
    )


class NewPlayers(Spanned):
    sides: list[Side] = Field(min_length=2, max_length=2)


class NewWinner(Spanned):
    side: int = Field(ge=0, le=2, description="0 takes it back.")


@resource.route("GET /videos/{uuid:video_id}/notes", 409)
def list_notes(request: SignedInRequest, video_id: UUID, paging: Query[Paging]) -> Page[Notes]:
    """What you may read of each segment."""
    rallies = rallies_for(request.user, analysed(video_to_see(request.user, video_id)))
    rows = [rally | ends_of(rally["span"]) | {"row": row} for row, rally in enumerate(rallies)]
    return Page[Notes].of(request, paging, rows)


@resource.route("POST /videos/{uuid:video_id}/remarks", 422)
def add_remark(request: SignedInRequest, video_id: UUID, body: NewRemark) -> None:
    """Tag a rally, or write a note on it."""
    listed = {"tags": ", ".join(body.tags), "replaces": " ".join(map(str, body.replaces))}
    _append(request, video_id, Note.Kind.REMARK, body, listed)


@resource.route("POST /videos/{uuid:video_id}/players", 403, 422)
def set_players(request: SignedInRequest, video_id: UUID, body: NewPlayers) -> None:
    """Say who plays in a stretch."""
    named = {
        f"{role}_{number}": name
        for number, side in enumerate(body.sides, 1)
        for role, name in zip(("player", "partner"), side, strict=False)
    }
    _append(request, video_id, Note.Kind.PLAYERS, body, named)


@resource.route("POST /videos/{uuid:video_id}/winners", 403, 422)
def set_winner(request: SignedInRequest, video_id: UUID, body: NewWinner) -> None:
    """Say who won a rally."""
    _append(request, video_id, Note.Kind.WINNER, body, {})


def _append(request: SignedInRequest, video_id: UUID, kind: str, body: Spanned, more: dict[str, Any]) -> None:
    video, form = video_to_see(request.user, video_id), FORMS[kind](body.model_dump() | more)
    writing.append(request.user, video, kind, body.client_id, body.start_s, body.end_s, valid(form).value)
