"""Resumable uploads: the core of the tus 1.0 protocol, with creation and termination."""

from base64 import b64decode
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.answers import refusal
from accounts.roles import SignedInRequest
from library import access, intake, uploads
from library.models import Upload


@require_POST
def create(request: SignedInRequest) -> HttpResponse:
    try:
        size = int(request.headers.get("Upload-Length", ""))
        pairs = (
            item.strip().partition(" ") for item in request.headers.get("Upload-Metadata", "").split(",")
        )
        metadata = {key: b64decode(value).decode() for key, _, value in pairs}
        collection_id = int(metadata.get("collection") or 0)
    except ValueError:
        return refusal("Upload-Length or Upload-Metadata is malformed.")
    if not collection_id:
        collection = intake.personal_collection(request.user)
    elif found := access.own_collections(request.user).filter(pk=collection_id).first():
        collection = found
    else:
        return refusal("That collection is not yours, or no longer exists.", 403)
    try:
        upload = uploads.begin(request.user, collection, metadata.get("filename", ""), size)
    except uploads.UploadRefused as error:
        return refusal(str(error), error.status)
    return _answer(201, {"Location": reverse("upload", args=[upload.id])})


@never_cache
@require_http_methods(["HEAD", "PATCH", "DELETE"])
def transfer(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    try:
        upload = get_object_or_404(Upload, pk=upload_id, user=request.user)
    except Http404:
        if request.method != "HEAD":
            raise
        # The answer to the last chunk may have been lost. Saying "unknown" would upload it all again.
        size = access.video_to_manage(request.user, upload_id).source.path.stat().st_size
        return _position(200, size, size)

    if request.method == "HEAD":
        return _position(200, uploads.received(upload), upload.size)
    if request.method == "DELETE":
        uploads.discard(upload)
        return _answer(204, {})
    try:
        offset, length = int(request.headers["Upload-Offset"]), int(request.headers["Content-Length"])
        uploads.append(upload, offset, request, length)
    except (KeyError, ValueError):
        return refusal("Upload-Offset or Content-Length is missing or malformed.")
    except uploads.UploadRefused as error:
        return refusal(str(error), error.status)
    except OSError as error:
        return refusal(f"The server could not store the file: {error.strerror}.", 507)
    return _position(204, offset + length, upload.size)


def _position(status: int, offset: int, size: int) -> HttpResponse:
    return _answer(status, {"Upload-Offset": str(offset), "Upload-Length": str(size)})


def _answer(status: int, headers: dict[str, str]) -> HttpResponse:
    return HttpResponse(status=status, headers={"Tus-Resumable": "1.0.0", **headers})
