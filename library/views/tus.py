"""Resumable uploads: the core of the tus 1.0 protocol, with creation and termination, and two questions."""

from base64 import b64decode
from collections.abc import Callable
from functools import wraps
from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.answers import refusal
from accounts.models import User
from accounts.roles import SignedInRequest
from library import access, duplicates, intake, uploads
from library.folders.names import is_passed_over, may_be_video
from library.models import Collection, SourceFile, Upload
from library.samples import SAMPLE_BYTES, SAMPLES
from reelrank.media.sidecars import is_skipped_folder

_LATEST_MS = 2**63 // 10**6


class CheckForm(forms.Form):
    size = forms.IntegerField(min_value=0, max_value=2**62)
    modified = forms.IntegerField()
    collection = forms.IntegerField(required=False)
    samples = forms.FileField(allow_empty_file=True)


def _refusing(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def answer(request: SignedInRequest, **route: Any) -> HttpResponse:
        try:
            return view(request, **route)
        except uploads.UploadRefused as error:
            return refusal(str(error), error.status)

    return answer


@require_POST
def sort_out(request: SignedInRequest) -> HttpResponse:
    """Which of the files that were dropped are worth sending, by their places in the list."""
    try:
        paths, sizes = (
            map(PurePosixPath, request.POST.getlist("path")),
            map(int, request.POST.getlist("size")),
        )
        files = list(zip(paths, sizes, strict=True))
    except ValueError:
        return refusal("Each path needs a size.")

    def wanted(path: PurePosixPath, size: int) -> bool:
        # What was chosen by name is tried, so that the user hears what is wrong with it.
        if any(map(is_skipped_folder, path.parts[1:-1])) or is_passed_over(path):
            return False
        return len(path.parts) == 1 or may_be_video(path.name, size)

    return JsonResponse({"wanted": [place for place, file in enumerate(files) if wanted(*file)]})


@require_POST
@_refusing
def check(request: SignedInRequest) -> HttpResponse:
    """Whether a file, known by samples of it, is half sent or seems to be here already."""
    if not (form := CheckForm(request.POST, request.FILES)).is_valid():
        return refusal(form)
    given = form.cleaned_data
    sampled = given["samples"].read(SAMPLES * SAMPLE_BYTES)
    key = uploads.key_of(given["size"], given["modified"], sampled)
    if upload := uploads.resume(request.user, collection_for(request.user, given["collection"]), key):
        return JsonResponse({"key": key, "unfinished": reverse("upload", args=[upload.id])})
    if video := duplicates.lookalike(request.user, given["size"], sampled):
        twin = {
            "id": video.id,
            "title": video.title,
            "url": None if video.binned else video.get_absolute_url(),
        }
        return JsonResponse({"key": key, "twin": twin})
    return JsonResponse({"key": key})


@require_POST
@_refusing
def create(request: SignedInRequest) -> HttpResponse:
    try:
        size = int(request.headers.get("Upload-Length", ""))
        pairs = (
            item.strip().partition(" ") for item in request.headers.get("Upload-Metadata", "").split(",")
        )
        metadata = {key: b64decode(value).decode() for key, _, value in pairs}
        collection_id, modified_ms = (int(metadata.get(name) or 0) for name in ("collection", "modified"))
    except ValueError:
        return refusal("Upload-Length or Upload-Metadata is malformed.")
    modified_ns = modified_ms * 10**6 if 0 < modified_ms < _LATEST_MS else None
    file = uploads.Announced(
        metadata.get("filename", ""), size, modified_ns, metadata.get("key", ""), bool(metadata.get("again"))
    )
    upload = uploads.begin(request.user, collection_for(request.user, collection_id), file)
    return _answer(201, {"Location": reverse("upload", args=[upload.id])})


@never_cache
@require_http_methods(["HEAD", "PATCH", "DELETE"])
@_refusing
def transfer(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    if not (upload := Upload.objects.filter(pk=upload_id, user=request.user).first()):
        # The answer to the last chunk may have been lost. Saying "unknown" would upload it all again.
        if request.method == "HEAD" and (size := file_from(request.user, upload_id).size):
            return _position(200, size, size)
        raise Http404

    if request.method == "HEAD":
        return _position(200, uploads.received(upload), upload.size)
    if request.method == "DELETE":
        uploads.discard(upload)
        return _answer(204, {})
    try:
        offset, length = int(request.headers["Upload-Offset"]), int(request.headers["Content-Length"])
    except (KeyError, ValueError):
        return refusal("Upload-Offset or Content-Length is missing or malformed.")
    return _position(204, uploads.append(upload, offset, request, length), upload.size)


def file_from(user: User, upload_id: UUID) -> SourceFile:
    """What an upload has become. Its id stays in its location, even as a chapter of another video."""
    done = SourceFile.objects.filter(uploader=user, location__contains=str(upload_id))
    if not (file := done.order_by("position").first()):
        raise Http404
    return file


def collection_for(user: User, collection_id: int | None) -> Collection:
    if not collection_id:
        return intake.personal_collection(user)
    if found := access.own_collections(user).filter(pk=collection_id).first():
        return found
    raise uploads.UploadRefused("That collection is not yours, or no longer exists.", 403)


def _position(status: int, offset: int, size: int) -> HttpResponse:
    return _answer(status, {"Upload-Offset": str(offset), "Upload-Length": str(size)})


def _answer(status: int, headers: dict[str, str]) -> HttpResponse:
    return HttpResponse(status=status, headers={"Tus-Resumable": "1.0.0", **headers})
