"""Your reels: choosing their clips, and editing them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import Http404
from ninja import File, Query
from ninja.files import UploadedFile
from pydantic import Field

from accounts.models import User
from accounts.roles import SignedInRequest
from hlsite.api.errors import valid
from hlsite.api.operations import Resource
from hlsite.api.rallies import RallyQuery
from hlsite.api.shapes import (
    UNSET,
    Address,
    Answer,
    Body,
    Entered,
    Id,
    Page,
    Paging,
    Seconds,
    Spanned,
    choices_of,
    one_of,
)
from hlsite.api.videos import VideoQuery
from reelrank.reels.render.options import MAX_TITLE_LENGTH
from reels import choosing, editing, forms, making, models, uploads
from reels.access import own_reel, own_reels
from reels.contents import Contents

resource = Resource("Reels", __doc__)

Order = Literal["match", "countdown"]
Slot = Annotated[str, one_of(uploads.SLOTS)]
Title = Annotated[str, Field(min_length=1, max_length=MAX_TITLE_LENGTH)]
_OPTIONS = forms.OptionsForm.base_fields
REEL = "/reels/{uuid:reel_id}"


class Options(Body):
    shape: Annotated[str, choices_of(_OPTIONS["shape"])] = "original"
    max_mb: Annotated[int, choices_of(_OPTIONS["max_mb"])] | None = Field(
        default=None, description="Null is best."
    )
    fade_s: Annotated[float, choices_of(_OPTIONS["fade_s"])] | None = Field(
        default=None, description="Null cuts."
    )
    title: str = Field(default="", max_length=MAX_TITLE_LENGTH, description="Drawn on the picture.")
    even_loudness: bool = False
    mute: bool = False


class ReelUpload(Answer):
    name: str
    problem: str = Field(default="", description="Why it cannot be used, once a worker has tried it.")


class Reel(Answer):
    id: UUID
    title: str
    changed: datetime
    query: str = Field(description="The filter that it was chosen from.")
    target_s: float | None
    order: Order
    clips: int
    length_s: float
    withheld: int = Field(description="Its further clips, of videos that you may not see now.")
    options: Options
    uploads: dict[str, ReelUpload] = Field(description="Its `music` and its `logo`.")
    originals: str


class PlayersReels(Answer):
    reels: list[Reel]
    without: list[str] = Field(description="The players who lost every rally, and so got none.")


class Clip(Answer):
    """Of one that is withheld, only the key is given."""

    key: str
    video: UUID | None = None
    start_s: float | None = None
    end_s: float | None = None
    name: str | None = None
    score: float | None = None
    picture_url: Address | None = None


class Choice(Entered):
    length_s: Seconds | Literal["all"] = Field(default=UNSET, description="The usual is up to three minutes.")
    order: Order = "match"


class NewReel(Choice):
    title: Title = UNSET


class NewClip(Spanned):
    video: Id


class ReelChange(Body):
    title: Title = UNSET
    options: Options = Field(default=UNSET, description="Those that you leave out stay as they are.")
    originals: str = Field(
        default=UNSET, max_length=500, description="Where the footage lies on your own machine."
    )


class Move(Entered):
    place: int = Field(ge=0, le=choosing.MOST_CLIPS, description="From 0.")


@resource.route("GET /reels")
def list_reels(request: SignedInRequest, paging: Query[Paging]) -> Page[Reel]:
    """Your reels, last changed first."""
    reels = own_reels(request.user).filter(listed=True)
    return Page[Reel].of(request, paging, reels, lambda some: _described(request.user, some))


@resource.route("POST /reels", 404, 422, status=201)
def make_reel(
    request: SignedInRequest,
    rallies: Query[RallyQuery],
    videos: Query[VideoQuery],
    body: NewReel | None = None,
) -> Reel:
    """Make a reel of the best rallies that the filter gives.

    Its id is the `client_id`.
    """
    return get_reel(request, making.make(*_asked(request, body or NewReel())).id)


@resource.route("POST /reels/for-players", 404, 422, status=201)
def make_players_reels(
    request: SignedInRequest,
    rallies: Query[RallyQuery],
    videos: Query[VideoQuery],
    body: NewReel | None = None,
) -> PlayersReels:
    """Make a reel for each player, without the rallies that they lost."""
    made, without = making.make_for_players(*_asked(request, body or NewReel()))
    return PlayersReels(reels=list(_described(request.user, made)), without=without)


@resource.route("POST /reels/of-rally", 404, 422, status=201)
def make_reel_of_rally(request: SignedInRequest, body: NewClip) -> Reel:
    """Make a reel of one rally, to add others to."""
    span = valid(forms.RallyForm(body.model_dump())).span
    return get_reel(
        request, making.make_of_rally(request.user, body.client_id, body.video, span, listed=True).id
    )


@resource.route(f"GET {REEL}")
def get_reel(request: SignedInRequest, reel_id: UUID) -> Reel:
    """One reel."""
    return next(_described(request.user, [own_reel(request.user, reel_id)]))


@resource.route(f"PATCH {REEL}", 422)
def change_reel(request: SignedInRequest, reel_id: UUID, body: ReelChange) -> Reel:
    """Rename it, or change how it is rendered."""
    reel, sent, fields = own_reel(request.user, reel_id), body.changes(), dict[str, Any]()
    if "title" in sent:
        fields |= valid(forms.NameForm(sent)).cleaned_data | {"listed": True}
    if "originals" in sent:
        fields |= valid(forms.OriginalsForm(sent)).cleaned_data
    if "options" in sent:
        options = Options().model_dump() | reel.options | sent["options"]
        fields["options"] = valid(forms.OptionsForm(options)).cleaned_data
    editing.set_fields(reel, **fields)
    return get_reel(request, reel_id)


@resource.route(f"DELETE {REEL}")
def delete_reel(request: SignedInRequest, reel_id: UUID) -> None:
    """Delete it, with its files and its links."""
    own_reel(request.user, reel_id).delete()


@resource.route(f"GET {REEL}/clips")
def list_clips(request: SignedInRequest, reel_id: UUID, paging: Query[Paging]) -> Page[Clip]:
    """Its clips, in order."""

    def described(clips: list[models.Clip]) -> Iterator[dict[str, Any]]:
        return (card | {"picture_url": card.get("picture")} for card in Contents(request.user, clips).cards)

    return Page[Clip].of(request, paging, own_reel(request.user, reel_id).clips, described)


@resource.route(f"POST {REEL}/clips", 422)
def add_clip(request: SignedInRequest, reel_id: UUID, body: NewClip) -> Reel:
    """Add the rally in a span, with its lead-in and the reaction."""
    reel, span = own_reel(request.user, reel_id), valid(forms.RallyForm(body.model_dump())).span
    editing.add(reel, body.client_id, making.rally_clip(request.user, body.video, span)[1])
    return get_reel(request, reel_id)


@resource.route(f"PATCH {REEL}/clips/{{slug:key}}")
def move_clip(request: SignedInRequest, reel_id: UUID, key: str, body: Move) -> Reel:
    """Move a clip."""
    editing.move(_holding(request.user, reel_id, key), body.client_id, key, body.place)
    return get_reel(request, reel_id)


@resource.route(f"DELETE {REEL}/clips/{{slug:key}}")
def drop_clip(request: SignedInRequest, reel_id: UUID, key: str) -> None:
    """Take a clip out."""
    editing.drop(_holding(request.user, reel_id, key), Entered().client_id, key)


@resource.route(f"POST {REEL}/choose", 422)
def choose_again(request: SignedInRequest, reel_id: UUID, body: Choice | None = None) -> Reel:
    """Choose its clips again, from the same filter and by your taste of today."""
    reel, body = own_reel(request.user, reel_id), body or Choice()
    editing.choose_again(reel, body.client_id, _length_s(request, body, reel.query), body.order)
    return get_reel(request, reel_id)


@resource.route(f"POST {REEL}/undo")
def undo_reel_step(request: SignedInRequest, reel_id: UUID, body: Entered | None = None) -> Reel:
    """Undo the last change of its clips."""
    editing.undo(own_reel(request.user, reel_id), (body or Entered()).client_id)
    return get_reel(request, reel_id)


@resource.route(f"POST {REEL}/uploads/{{slot}}", 413, 422)
def upload_to_reel(request: SignedInRequest, reel_id: UUID, slot: Slot, file: File[UploadedFile]) -> Reel:
    """Give it music or a logo."""
    uploads.store(own_reel(request.user, reel_id), slot, file)
    return get_reel(request, reel_id)


@resource.route(f"DELETE {REEL}/uploads/{{slot}}")
def remove_from_reel(request: SignedInRequest, reel_id: UUID, slot: Slot) -> None:
    """Take its music or its logo away."""
    uploads.remove(own_reel(request.user, reel_id), slot)


def _length_s(request: SignedInRequest, body: Choice, query: str) -> float | None:
    length = f"{body.length_s:.3f}" if isinstance(body.length_s, float) else body.length_s
    form = valid(forms.ChoiceForm(body.model_dump() | {"length": length}))
    return form.length_s(choosing.usual_length_s(choosing.found_by(request.user, query)))


def _asked(request: SignedInRequest, body: NewReel) -> tuple[User, UUID, str, float | None, str, str]:
    query, title = request.GET.urlencode(), valid(forms.NewForm(body.model_dump())).cleaned_data["title"]
    return request.user, body.client_id, query, _length_s(request, body, query), body.order, title


def _holding(user: User, reel_id: UUID, key: str) -> models.Reel:
    reel = own_reel(user, reel_id)
    if not any(clip.key == key for clip in reel.clips):
        raise Http404
    return reel


def _described(user: User, reels: list[models.Reel]) -> Iterator[Reel]:
    usable = Contents(user, [clip for reel in reels for clip in reel.clips]).videos
    for reel in reels:
        clips = [clip for clip in reel.clips if clip.video in usable]
        state = {
            "clips": len(clips),
            "length_s": round(sum(clip.length_s for clip in clips), 3),
            "withheld": len(reel.rows) - len(clips),
        }
        yield Reel.model_validate(vars(reel) | state)
