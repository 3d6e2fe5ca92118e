"""A video's stream and its pictures, served by the pages' own views."""

from typing import Any, Literal
from uuid import UUID

from django.http import HttpResponseBase
from ninja import Query

from accounts.roles import SignedInRequest
from hlsite.api.operations import Resource, bytes_of
from hlsite.api.shapes import UNSET
from library.streaming import views as streaming
from library.views import media
from library.words import views as words

resource = Resource("Media", __doc__)

Version = Literal["full", "light"]
_HLS = "application/vnd.apple.mpegurl"
_PIECES = "/videos/{uuid:video_id}/stream/{slug:fingerprint}/{version}"


def ranged(*media_types: str) -> dict[int, Any]:
    content = bytes_of(*media_types)
    return {
        200: {"content": content},
        206: {"description": "The range that was asked for.", "content": content},
    }


@resource.route(
    "GET /videos/{uuid:video_id}/stream",
    416,
    responses=ranged("video/*") | {302: {"description": "To an HLS playlist, if browsers cannot play it."}},
)
def stream(request: SignedInRequest, video_id: UUID, file: Query[str] = UNSET) -> HttpResponseBase:
    """Play it.

    `file` only tells a cache of one file from another.
    """
    return streaming.stream(request, video_id)


@resource.route(f"GET {_PIECES}/index.m3u8", responses={200: {"content": bytes_of(_HLS)}})
def playlist(
    request: SignedInRequest, video_id: UUID, fingerprint: str, version: Version
) -> HttpResponseBase:
    """Its HLS playlist."""
    return streaming.part(request, video_id, fingerprint, version)


@resource.route(f"GET {_PIECES}/{{int:number}}.ts", 416, responses=ranged("video/mp2t"))
def piece(
    request: SignedInRequest, video_id: UUID, fingerprint: str, version: Version, number: int
) -> HttpResponseBase:
    """One piece of that playlist, converted on demand."""
    return streaming.part(request, video_id, fingerprint, version, number)


@resource.route(
    "GET /videos/{uuid:video_id}/pictures/{uuid:analysis_id}/{slug:name}.jpg",
    responses={200: {"content": bytes_of("image/jpeg")}},
)
def picture(request: SignedInRequest, video_id: UUID, analysis_id: UUID, name: str) -> HttpResponseBase:
    """A rally's thumbnail, named by its row, or the `poster`."""
    return media.picture(request, video_id, analysis_id, name)


@resource.route(
    "GET /videos/{uuid:video_id}/moments/{int:moment_ms}.webp",
    responses={200: {"content": bytes_of("image/webp")}},
)
def moment_picture(request: SignedInRequest, video_id: UUID, moment_ms: int) -> HttpResponseBase:
    """The frame that a search by words has matched."""
    return words.picture(request, video_id, moment_ms)
