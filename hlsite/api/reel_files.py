"""The files of your reels: rendering, exporting and downloading them."""

from typing import Annotated, Literal
from uuid import UUID

from django.http import Http404, HttpResponseBase
from ninja import Query
from pydantic import Field

from accounts.roles import SignedInRequest
from hlsite.api.errors import Refused
from hlsite.api.gate import ROOT
from hlsite.api.media import ranged
from hlsite.api.operations import Resource
from hlsite.api.reels import REEL
from hlsite.api.shapes import (
    Answer,
    Page,
    Paging,
    one_of,
)
from hlsite.api.videos import Job
from reels import models, outputs
from reels.access import own_reel
from reels.contents import Contents
from reels.formats import FORMATS
from reels.views import file_of

resource = Resource("Reel files", __doc__)

Kind = Annotated[str, one_of(FORMATS)]


class ReelFile(Answer):
    kind: Kind
    label: str
    status: Literal["absent", "queued", "running", "failed", "ready"]
    outdated: bool = Field(description="The reel has changed since this was asked for. Ask again.")
    job: Job | None
    size: int | None = Field(description="In bytes.")
    download_url: str | None


@resource.route(f"GET {REEL}/files")
def list_files(request: SignedInRequest, reel_id: UUID, paging: Query[Paging]) -> Page[ReelFile]:
    """Each kind of file that it can be had as, and where that stands."""
    return Page[ReelFile].of(request, paging, list(_files(own_reel(request.user, reel_id)).values()))


@resource.route(f"GET {REEL}/files/{{kind}}")
def get_file(request: SignedInRequest, reel_id: UUID, kind: Kind) -> ReelFile:
    """How far one file has come."""
    if not (file := _files(own_reel(request.user, reel_id)).get(kind)):
        raise Http404
    return file


@resource.route(f"PUT {REEL}/files/{{kind}}", 422, status=202)
def make_file(request: SignedInRequest, reel_id: UUID, kind: Kind) -> ReelFile:
    """Render or export it as it is now, unless that is done or under way."""
    reel = own_reel(request.user, reel_id)
    if kind not in _files(reel):
        raise Refused(422, "Only a reel of one video has chapters for the uncut match.")
    outputs.ask_for(reel, Contents(request.user, reel.clips), kind)
    return get_file(request, reel_id, kind)


@resource.route(f"POST {REEL}/files/{{kind}}/cancel")
def cancel_file(request: SignedInRequest, reel_id: UUID, kind: Kind) -> None:
    """Cancel its making."""
    outputs.cancel(own_reel(request.user, reel_id), kind)


@resource.route(
    f"GET {REEL}/files/{{kind}}/download",
    409,
    416,
    responses=ranged(*dict.fromkeys(each.media_type for each in FORMATS.values())),
)
def download_file(request: SignedInRequest, reel_id: UUID, kind: Kind) -> HttpResponseBase:
    """Download it."""
    reel = own_reel(request.user, reel_id)
    if not (output := outputs.current(reel, Contents(request.user, reel.clips), kind)):
        raise Refused(
            409, "The reel as it is now has no such file yet. Ask for it, and wait until it is ready."
        )
    return file_of(request, reel, output, saved=True)


def _files(reel: models.Reel) -> dict[str, ReelFile]:
    def described(offer: outputs.Offer) -> ReelFile:
        address = f"{ROOT}/reels/{reel.id}/files/{offer.kind}/download"
        state = {
            "label": offer.format.label,
            "status": "ready" if offer.output else offer.job.state if offer.job else "absent",
            "size": offer.output and offer.output.size,
            "download_url": offer.output and address,
        }
        return ReelFile.model_validate(vars(offer) | state)

    offers = outputs.offers(reel, Contents(reel.owner, reel.clips))
    return {kind: described(offer) for kind, offer in offers.items()}
