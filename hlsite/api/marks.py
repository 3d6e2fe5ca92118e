"""What teaches your taste: marks, plays and rounds. Your open pages follow at once."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from ninja import Query
from pydantic import Field

from accounts.models import User
from accounts.roles import SignedInRequest
from feedback import log, views
from feedback.cards import cards_of
from feedback.entering import Appending
from feedback.lists import listing
from feedback.models import Profile
from feedback.profiles.export import round_of, spans_of
from feedback.replay import history_in, history_of
from feedback.sessions import LIBRARY, PastRound, Place, on_match
from hlsite.api.operations import Resource
from hlsite.api.rallies import Rally, rally_of
from hlsite.api.shapes import (
    UNSET,
    Answer,
    Entered,
    Id,
    Page,
    Paging,
    Parameters,
    RallyReceipt,
    Receipt,
    Span,
    Spanned,
    Undoing,
)
from library.access import video_to_see
from library.player import analysed
from ranking.blind import unfinished_ids
from ranking.live_model import live_model
from ranking.snapshot import snapshot

resource = Resource("Marks and rounds", __doc__)

OwnProfile = Annotated[Id, Field(description="One of your profiles. The usual is the one in use.")]
SessionVideo = Annotated[Id, Field(description="The match whose session it is. Without it, For you.")]


class Settings(Answer):
    method: str
    rerank: str
    m: int
    conf: float
    thres: float


class Listed(Rally):
    group: Literal["passing", "next_best", "seen"]


class Session(Answer):
    number: int
    round: int = Field(description="The number of the round that is open.")
    converged: bool
    settings: Settings
    rallies: list[Listed] = Field(description="The list that this round shows, by `m` and `conf`.")


class Judged(Span):
    video: UUID
    satisfying: bool | None


class Mark(Judged):
    client_id: UUID
    row: int


class Round(Answer):
    client_id: UUID
    scope: Literal["match", "library", "test"]
    video: UUID | None
    session: int
    number: int
    ended: datetime
    shown: int
    satisfied: int
    ra: float | None = Field(description="The share of the shown rallies that satisfied.")
    converged: bool
    weights: dict[str, float] | None
    list: list[Judged]


class OfProfile(Paging):
    profile: OwnProfile = UNSET


class WhichSession(Parameters):
    video: SessionVideo = UNSET
    profile: OwnProfile = UNSET


class InProfile(Entered):
    profile: OwnProfile = UNSET


class InSession(InProfile):
    video: SessionVideo = UNSET


class NewPlay(Spanned, InProfile):
    video: Id
    session: Literal["match", "library"] = Field(default="match", description="The match's own, or For you.")


class NewMark(NewPlay):
    satisfying: bool | None = Field(description="False is “not for me”. Null takes the mark back.")


class Undo(Undoing, InProfile):
    keep_marks: bool = Field(
        default=False, description="Open a round again, and do not take its marks with it."
    )


@resource.route("GET /marks", 404)
def list_marks(request: SignedInRequest, asked: Query[OfProfile]) -> Page[Mark]:
    """The marks that stand, latest first."""
    library, hidden = snapshot(live_model()), unfinished_ids(request.user)
    marks = history_in(_profile(request.user, asked.profile), library).marks

    def described(rallies: list[Any]) -> Iterator[dict[str, Any]]:
        for rally, span in spans_of(rallies, library, hidden).items():
            mark = marks[rally]
            yield span | {"row": rally[1], "satisfying": mark.satisfying, "client_id": mark.id}

    return Page[Mark].of(
        request, asked, [each for each in reversed(marks) if each[0] not in hidden], described
    )


@resource.route("POST /marks", 404, 409, 422)
def add_mark(request: SignedInRequest, body: NewMark) -> RallyReceipt:
    """Mark a rally, by its span."""
    said = {True: "true", False: "false", None: ""}[body.satisfying]
    return _on_rally(request.user, views.mark, body, satisfying=said)


@resource.route("POST /plays", 404, 409, 422)
def add_play(request: SignedInRequest, body: NewPlay) -> RallyReceipt:
    """Say that you have watched a rally."""
    return _on_rally(request.user, views.play, body)


@resource.route("GET /session", 403, 404, 409)
def get_session(request: SignedInRequest, asked: Query[WhichSession]) -> Session:
    """The open session of a match or of For you, with its list."""
    ranked = listing(_profile(request.user, asked.profile), place_of(request.user, asked.video))
    session, rallies = ranked.session, list(map(rally_of, cards_of(ranked, whole=True)))
    state = {"round": len(session.rounds) + 1, "converged": session.converged, "rallies": rallies}
    return Session.model_validate(vars(session) | state)


@resource.route("POST /session", 404, 409)
def begin_session(request: SignedInRequest, body: InSession | None = None) -> Receipt:
    """Begin a new session.

    Your taste stays.
    """
    body = body or InSession()
    return enter(request.user, views.begin_session, body, place_of(request.user, body.video))


@resource.route("GET /rounds", 404)
def list_rounds(request: SignedInRequest, asked: Query[OfProfile]) -> Page[Round]:
    """The rounds that have ended, latest first."""
    library, hidden = snapshot(live_model()), unfinished_ids(request.user)
    rounds = history_of(_profile(request.user, asked.profile), library.model).rounds

    def described(some: list[PastRound]) -> Iterator[dict[str, Any]]:
        return (round_of(each, library, hidden) | {"client_id": each.id} for each in some)

    shown = [each for each in reversed(rounds) if each.place.video_id not in hidden]
    return Page[Round].of(request, asked, shown, described)


@resource.route("POST /rounds", 403, 404, 409)
def end_round(request: SignedInRequest, body: InSession | None = None) -> Receipt:
    """End the open round, on the list as it stands."""
    body = body or InSession()
    return enter(request.user, views.end_round, body, place_of(request.user, body.video))


@resource.route("POST /undo", 404, 422)
def undo(request: SignedInRequest, body: Undo) -> Receipt:
    """Undo a mark, a round, a setting, a reset, or an undo."""
    if body.keep_marks:
        return enter(request.user, views.step_back, body, LIBRARY)
    return enter(request.user, views.undo, body)


def enter(user: User, entry: Appending, body: InProfile, place: Place | None = None, **given: Any) -> Receipt:
    route = {name: value for name, value in place._asdict().items() if value} if place else {}
    entry.enter(user, body.model_dump() | given, **route)
    return Receipt(client_id=body.client_id)


def place_of(user: User, video_id: UUID | None) -> Place:
    return on_match(analysed(video_to_see(user, video_id)).video_id) if video_id else LIBRARY


def _profile(user: User, profile_id: UUID | None) -> Profile:
    return log.named_profile(user, profile_id) if profile_id else log.active_profile(user)


def _on_rally(user: User, entry: Appending, body: NewPlay, **given: Any) -> RallyReceipt:
    analysis = analysed(video_to_see(user, body.video))
    row = analysis.row_at(body.start_s, body.end_s) if body.start_s < body.end_s else None
    enter(user, entry, body, on_match(body.video) if body.session == "match" else LIBRARY, **given)
    return RallyReceipt(client_id=body.client_id, row=row)
