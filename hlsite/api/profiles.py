"""Your tastes. Each profile has marks, weights and settings of its own."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Query
from pydantic import Field

from accounts.models import User
from accounts.roles import SignedInRequest
from feedback import log, models, views
from feedback.forms import MOST_LISTED
from feedback.profiles import export, keeping
from feedback.profiles import views as profile_views
from feedback.profiles.forms import NameForm
from feedback.profiles.portrait import portraits_of
from feedback.sessions import RERANKS
from hlsite.api.errors import valid
from hlsite.api.marks import InProfile, Settings, enter, place_of
from hlsite.api.operations import Resource
from hlsite.api.shapes import UNSET, Answer, Body, Entered, Id, Page, Paging, Receipt, one_of
from reelrank.models.scale import HIGHEST, LOWEST
from reelrank.taste.taste import METHODS

resource = Resource("Profiles", __doc__)

Weight = Annotated[float, Field(ge=0, le=100)]


class Profile(Answer):
    id: UUID
    name: str
    created: datetime
    removed: datetime | None
    in_use: bool


class Liking(Answer):
    name: str
    label: str
    mean: float = Field(description="What one standard unit more adds to the log odds of a satisfying rally.")
    low: float = Field(description="From `low` to `high` is the 90% interval.")
    high: float
    verdict: Literal["likes", "dislikes", "unsure"]


class Taste(Profile):
    settings: Settings
    weights: dict[str, float] = Field(description="The share of each subspace.")
    likings: list[Liking]
    marks: int
    rounds: int


class ProfileName(Body):
    name: str = Field(min_length=1, max_length=40)


class NewProfile(ProfileName, Entered):
    pass


class SettingsChange(InProfile):
    method: Annotated[str, one_of(METHODS)] = UNSET
    rerank: Annotated[str, one_of(RERANKS)] = Field(default=UNSET, description="When a mark moves the list.")
    m: int = Field(default=UNSET, ge=1, le=MOST_LISTED, description="How many rallies a session lists.")
    conf: float = Field(default=UNSET, ge=LOWEST, le=HIGHEST, description="The score that passes.")
    thres: float = Field(
        default=UNSET, ge=0, le=1, description="A session has converged within this change of RA."
    )
    video: Id = Field(default=UNSET, description="Of the sessions that have begun, change only this match's.")


class Weights(InProfile):
    visual: Weight
    audio: Weight
    temporal: Weight
    scene: Weight = UNSET


@resource.route("GET /profile")
def get_taste(request: SignedInRequest) -> Taste:
    """The profile in use, with what it has learned."""
    return _taste(log.active_profile(request.user))


@resource.route("PATCH /profile/settings", 404, 409)
def change_settings(request: SignedInRequest, body: SettingsChange) -> Receipt:
    """Change the settings that you send."""
    place = place_of(request.user, body.video) if body.video else None
    return enter(request.user, views.change_settings, body, place)


@resource.route("PUT /profile/weights", 404, 422)
def set_weights(request: SignedInRequest, body: Weights) -> Receipt:
    """Set the weights by hand.

    Only their ratio counts.
    """
    return enter(request.user, profile_views.set_weights, body)


@resource.route("POST /profile/reset", 404)
def reset_taste(request: SignedInRequest, body: InProfile | None = None) -> Receipt:
    """Start the taste afresh."""
    return enter(request.user, profile_views.reset, body or InProfile())


@resource.route("GET /profiles")
def list_profiles(request: SignedInRequest, paging: Query[Paging]) -> Page[Profile]:
    """Your profiles, oldest first, with those that you have removed."""
    in_use = log.active_profile(request.user)
    rows = [vars(each) | {"in_use": each == in_use} for each in request.user.profiles.all()]
    return Page[Profile].of(request, paging, rows)


@resource.route("POST /profiles", 422, status=201)
def make_profile(request: SignedInRequest, body: NewProfile) -> Taste:
    """Make a profile, and use it."""
    log.active_profile(request.user)  # the first is there on the pages before another is made
    keeping.apply(request.user, keeping.create, client_id=body.client_id, name=_tidy(body))
    return get_profile(request, keeping.id_for(request.user, body.client_id))


@resource.route("GET /profiles/{uuid:profile_id}")
def get_profile(request: SignedInRequest, profile_id: UUID) -> Taste:
    """One profile.

    An admin may read anyone's.
    """
    return _taste(get_object_or_404(keeping.visible_profiles(request.user), pk=profile_id))


@resource.route("PATCH /profiles/{uuid:profile_id}", 422)
def rename_profile(request: SignedInRequest, profile_id: UUID, body: ProfileName) -> Taste:
    """Rename it."""
    return _changed(request.user, keeping.rename, profile_id, name=_tidy(body))


@resource.route("POST /profiles/{uuid:profile_id}/use", 422)
def use_profile(request: SignedInRequest, profile_id: UUID, body: Entered | None = None) -> Taste:
    """Use it, on your pages too."""
    return _changed(request.user, keeping.use, profile_id, client_id=(body or Entered()).client_id)


@resource.route("POST /profiles/{uuid:profile_id}/remove", 422)
def remove_profile(request: SignedInRequest, profile_id: UUID) -> Taste:
    """Remove it, and keep its marks."""
    return _changed(request.user, keeping.remove, profile_id)


@resource.route("POST /profiles/{uuid:profile_id}/restore")
def restore_profile(request: SignedInRequest, profile_id: UUID) -> Taste:
    """Bring a removed one back."""
    return _changed(request.user, keeping.restore, profile_id)


@resource.route("DELETE /profiles/{uuid:profile_id}", 422)
def delete_profile(request: SignedInRequest, profile_id: UUID) -> None:
    """Delete a removed one for good."""
    keeping.apply(request.user, keeping.delete, profile_id)


@resource.route(
    "GET /profiles/{uuid:profile_id}/profile.json",
    responses={200: {"content": {"application/json": {"schema": {"type": "object"}}}}},
)
def export_profile(request: SignedInRequest, profile_id: UUID) -> HttpResponse:
    """All of it as one file, with its log."""
    return export.whole(request, profile_id)


def _tidy(body: ProfileName) -> str:
    return valid(NameForm(body.model_dump())).cleaned_data["name"]


def _changed(user: User, change: Any, profile_id: UUID, **values: Any) -> Taste:
    keeping.apply(user, change, profile_id, **values)
    return _taste(log.named_profile(user, profile_id))


def _taste(profile: models.Profile) -> Taste:
    (portrait,) = portraits_of([profile])
    history = portrait.history
    learned = {
        "in_use": profile == log.active_profile(profile.user),
        "settings": history.settings,
        "weights": portrait.weights,
        "likings": portrait.likings,
        "marks": len(history.marks),
        "rounds": len(history.rounds),
    }
    return Taste.model_validate(vars(profile) | learned)
