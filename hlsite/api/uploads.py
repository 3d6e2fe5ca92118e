"""How a video gets in: as one file, by the resumable tus 1.0 protocol, or from a folder on the server."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import Field

from accounts.roles import SignedInRequest, require_admin
from hlsite.api.errors import valid
from hlsite.api.operations import Resource, bytes_of
from hlsite.api.shapes import UNSET, Answer, Body, Number, Page, Paging, Parameters
from library import models, uploads
from library.folders.views import FolderForm
from library.models import folders
from library.views import tus

resource = Resource("Import", __doc__)

_UPLOAD = "/uploads/{uuid:upload_id}"
_BYTES = {"type": "integer", "minimum": 0, "maximum": 2**53}
_POSITION = {name: {"schema": _BYTES} for name in ("Upload-Offset", "Upload-Length")}


class Upload(Answer):
    id: UUID
    size: int
    offset: int = Field(description="How many of its bytes have arrived.")
    video: UUID | None = Field(description="What it has become, once it is whole.")


class Destination(Parameters):
    collection: Number = Field(default=UNSET, description="One of yours. The usual is your private one.")
    again: bool = Field(default=False, description="Keep it even if you have the very same file.")


class Folder(Answer):
    id: int
    path: str
    collection_id: int | None
    mode: Literal["watch", "import", "keep"] = Field(description="`import` turns to `keep` when it is done.")
    scanned: datetime | None
    problem: str
    counts: dict[str, int] = Field(description="Of its files at the last scan, by what they are.")


class NewFolder(Body):
    path: Annotated[str, Field(min_length=1, max_length=1000, description="Whole, as the server knows it.")]
    collection: Number = Field(default=UNSET, description="The usual is “Imports”, which only admins see.")
    watch: bool = Field(default=False, description="Keep adding what arrives there.")


def _header(name: str, description: str, schema: dict[str, Any], *, required: bool = True) -> dict[str, Any]:
    return {"in": "header", "name": name, "description": description, "schema": schema, "required": required}


@resource.route(
    "PUT /files/{name}",
    *(403, 411, 413, 422),
    status=201,
    requestBody={"required": True, "content": bytes_of("application/octet-stream")},
)
def put_file(request: SignedInRequest, name: str, to: Query[Destination]) -> Upload:
    """Upload a video in one request.

    It is what `curl -T` sends. A connection that breaks loses it all, so use tus on a poor line.
    """
    # `whole_file` has kept the bytes back, and sends them on once this has begun an upload.
    file = uploads.Announced(name, int(request.headers.get("Upload-Length", 0)), again=to.again)
    if not file.size:
        raise uploads.UploadRefused("The file is empty.", 422)
    upload = uploads.begin(request.user, tus.collection_for(request.user, to.collection), file)
    return Upload(id=upload.id, size=upload.size, offset=0, video=None)


@resource.route(
    "POST /uploads",
    *(403, 413),
    status=201,
    parameters=[
        _header("Upload-Length", "The file's size.", _BYTES | {"minimum": 1}),
        _header(
            "Upload-Metadata",
            "`filename`, `collection`, `modified` (in ms) and `again`, each with its value in Base64.",
            {"type": "string"},
            required=False,
        ),
    ],
    responses={201: {"headers": {"Location": {"schema": {"type": "string"}}}}},
)
def begin_upload(request: SignedInRequest) -> HttpResponse:
    """Begin a tus upload."""
    return tus.create(request)


@resource.route(f"HEAD {_UPLOAD}", responses={200: {"headers": _POSITION}})
def find_offset(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    """Where it goes on."""
    return tus.transfer(request, upload_id=upload_id)


@resource.route(
    f"PATCH {_UPLOAD}",
    *(409, 413, 422),
    status=204,
    parameters=[_header("Upload-Offset", "Where this chunk begins.", _BYTES)],
    requestBody={"required": True, "content": bytes_of("application/offset+octet-stream")},
    responses={204: {"headers": _POSITION}},
)
def send_chunk(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    """Send up to 16 MiB of it.

    The last chunk makes the video.
    """
    return tus.transfer(request, upload_id=upload_id)


@resource.route(f"GET {_UPLOAD}")
def get_upload(request: SignedInRequest, upload_id: UUID) -> Upload:
    """How far it has come, and which video it has become."""
    if upload := models.Upload.objects.filter(pk=upload_id, user=request.user).first():
        return Upload(id=upload_id, size=upload.size, offset=upload.offset, video=None)
    file = tus.file_from(request.user, upload_id)
    return Upload(id=upload_id, size=file.size or 0, offset=file.size or 0, video=file.video_id)


@resource.route(f"DELETE {_UPLOAD}", status=204)
def discard_upload(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    """Give it up."""
    return tus.transfer(request, upload_id=upload_id)


@resource.route("POST /folders", 403, 422, status=202)
def import_folder(request: SignedInRequest, body: NewFolder) -> Folder:
    """Import a folder of the server, whose files stay where they are.

    For admins.
    """
    require_admin(request.user)
    folder = valid(FolderForm(body.model_dump(), request.user)).save()
    folder.refresh_from_db()
    return Folder.model_validate(folder)


@resource.route("GET /folders", 403)
def list_folders(request: SignedInRequest, paging: Query[Paging]) -> Page[Folder]:
    """The imported and watched folders.

    For admins.
    """
    require_admin(request.user)
    return Page[Folder].of(request, paging, folders.Folder.objects.exclude(path="").order_by("path"))
