"""Your collections. Each decides who sees its videos."""

from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Query
from pydantic import BeforeValidator, Field

from accounts.models import User
from accounts.roles import SignedInRequest
from hlsite.api.errors import valid
from hlsite.api.operations import Resource
from hlsite.api.shapes import UNSET, Answer, Body, Page, Paging
from library import models
from library.forms import CollectionForm
from library.views.collections import with_sizes

resource = Resource("Collections", __doc__)

Audience = Literal["private", "shared", "members"]
Title = Annotated[str, Field(min_length=1, max_length=100)]


class Collection(Answer):
    id: int
    name: str
    audience: Audience
    shared_with: Annotated[list[str], BeforeValidator(lambda users: sorted(map(str, users.all())))]
    viewers_share: bool
    teaches: bool
    size: int = Field(description="How many videos it holds outside the bin.")


class CollectionChange(Body):
    name: Title = UNSET
    audience: Audience = Field(default=UNSET, description="`shared` is for the people in `shared_with`.")
    shared_with: list[str] = Field(default=UNSET, max_length=1000, description="User names.")
    viewers_share: bool = Field(
        default=UNSET, description="Whoever sees its videos may share clips by public link."
    )
    teaches: bool = Field(default=UNSET, description="The models that rank for everyone may learn from it.")


class NewCollection(CollectionChange):
    name: Title


@resource.route("GET /collections")
def list_collections(request: SignedInRequest, paging: Query[Paging]) -> Page[Collection]:
    """Those that you may put videos in, by name."""
    return Page[Collection].of(request, paging, _own(request.user))


@resource.route("POST /collections", 422, status=201)
def make_collection(request: SignedInRequest, body: NewCollection) -> Collection:
    """Make a collection.

    It is private unless you say otherwise.
    """
    return _saved(request.user, models.Collection(owner=request.user), body)


@resource.route("GET /collections/{int:collection_id}")
def get_collection(request: SignedInRequest, collection_id: int) -> Collection:
    """One collection."""
    return Collection.model_validate(get_object_or_404(_own(request.user), pk=collection_id))


@resource.route("PATCH /collections/{int:collection_id}", 422)
def change_collection(request: SignedInRequest, collection_id: int, body: CollectionChange) -> Collection:
    """Rename it, or change who sees it."""
    return _saved(request.user, get_object_or_404(_own(request.user), pk=collection_id), body)


def _own(user: User) -> QuerySet[models.Collection]:
    return with_sizes(user).prefetch_related("shared_with")


def _saved(user: User, collection: models.Collection, body: CollectionChange) -> Collection:
    form = CollectionForm({}, instance=collection)
    people: Any = form.fields["shared_with"]
    people.to_field_name = "username"
    named = people.queryset.filter(pk__in=[each.pk for each in form.initial["shared_with"]])
    form.data = {**form.initial, "shared_with": list(map(str, named)), **body.changes()}
    return Collection.model_validate(_own(user).get(pk=valid(form).save().pk))
