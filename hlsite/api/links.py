"""Public links, each of which opens one reel with no account."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import Query
from pydantic import Field

from accounts.models import User
from accounts.roles import SignedInRequest
from hlsite.api.errors import valid
from hlsite.api.operations import Resource
from hlsite.api.reels import Title
from hlsite.api.shapes import UNSET, Answer, Entered, Page, Paging, choices_of
from hlsite.api.videos import Job
from reels.access import own_reel
from reels.forms import ShareForm
from reels.models import Share
from reels.shares import links

resource = Resource("Links", __doc__)


class Link(Answer):
    id: UUID
    reel: UUID
    title: str
    url: str | None = Field(description="Null once it has ended, and while you score one of its videos.")
    created: datetime
    expires: datetime | None
    ended: str = Field(description="`revoked`, `expired` or `lapsed`, if it has.")
    ready: bool = Field(description="Whether it has a file to show.")
    job: Job | None


class NewLink(Entered):
    title: Title = Field(default=UNSET, description="The heading that visitors see. The usual is the reel's.")
    days: Annotated[int, choices_of(ShareForm.base_fields["days"])] | None = Field(
        default=30, description="Until it expires. Null is never."
    )


@resource.route("POST /reels/{uuid:reel_id}/links", 422, status=201)
def share_reel(request: SignedInRequest, reel_id: UUID, body: NewLink | None = None) -> Link:
    """Make a link, and render the reel for it.

    Its id is the `client_id`. The server needs a public address.
    """
    reel, body = own_reel(request.user, reel_id), body or NewLink()
    given = valid(ShareForm(body.model_dump() | {"title": body.title or reel.title})).cleaned_data
    links.create(reel, body.client_id, given["title"], given["days"])
    return get_link(request, body.client_id)


@resource.route("GET /links")
def list_links(request: SignedInRequest, paging: Query[Paging]) -> Page[Link]:
    """Your links, or for an admin everyone's."""
    shares = links.standing_first(links.listed_for(request.user))
    return Page[Link].of(request, paging, shares, lambda some: _described(request.user, some))


@resource.route("GET /links/{uuid:link_id}")
def get_link(request: SignedInRequest, link_id: UUID) -> Link:
    """One link."""
    share = get_object_or_404(links.listed_for(request.user), pk=link_id)
    return Link.model_validate(next(_described(request.user, [share])))


@resource.route("POST /links/{uuid:link_id}/update", 422)
def update_link(request: SignedInRequest, link_id: UUID) -> Link:
    """Have it show the reel as that is now."""
    links.update(get_object_or_404(Share, pk=link_id, reel__owner=request.user))
    return get_link(request, link_id)


@resource.route("POST /links/{uuid:link_id}/revoke")
def revoke_link(request: SignedInRequest, link_id: UUID) -> Link:
    """End it for good."""
    links.end(get_object_or_404(links.listed_for(request.user), pk=link_id), Share.Ending.REVOKED)
    return get_link(request, link_id)


def _described(user: User, shares: list[Share]) -> Iterator[dict[str, Any]]:
    for row in links.described(user, shares):
        share = row["share"]
        url = None if share.ended or row["withheld"] else share.url
        yield vars(share) | row | {"reel": share.reel_id, "url": url}
