"""The page of a user's own data, and its downloads."""

from collections.abc import AsyncIterator, Iterator
from uuid import UUID

from asgiref.sync import sync_to_async
from django import forms
from django.contrib import auth
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods, require_safe

from accounts import people
from accounts.guessing import ConfirmForm
from accounts.models import Role
from accounts.roles import SignedInRequest
from hlsite.own_data import archive, leaving
from library.streaming.ranges import file_response
from reelrank.errors import BadInput

_SHOWN = 20


class LeavingForm(ConfirmForm):
    understood = forms.BooleanField(error_messages={"required": "Tick the box to go on."})


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SignedInRequest) -> HttpResponse:
    user, form = request.user, LeavingForm(request, request.POST or None)
    if form.is_valid():
        try:
            leaving.delete_account(user)
        except BadInput as error:
            form.add_error(None, str(error))
        else:
            auth.logout(request)
            return render(request, "own_data/gone.html")
    staying = leaving.handed_over(user).order_by("title")
    context = {
        "form": form,
        "page": Paginator(archive.uploads_of(user), _SHOWN).get_page(request.GET.get("page")),
        "staying": staying[:_SHOWN],
        "stay": (stay := staying.count()),
        "go": leaving.own_videos(user).count() - stay,
        "last_admin": list(people.everyone().filter(role=Role.ADMIN, is_active=True)) == [user],
    }
    return render(request, "own_data/page.html", context)


@never_cache
@require_GET
def everything(request: SignedInRequest) -> HttpResponseBase:
    blocks = archive.archive(request.user, with_uploads="uploads" in request.GET)
    response = StreamingHttpResponse(_in_its_thread(blocks), content_type="application/zip")
    return _as_download(response, f"{slugify(f'reelrank {request.user.username}', allow_unicode=True)}.zip")


@never_cache
@require_safe
def upload(request: SignedInRequest, video_id: UUID, position: int) -> HttpResponseBase:
    file = get_object_or_404(archive.uploads_of(request.user), video=video_id, position=position)
    return _as_download(
        file_response(request, file.path, "application/octet-stream"), archive.file_name(file)
    )


async def _in_its_thread(blocks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read the whole of a plain iterator into memory."""
    while (block := await sync_to_async(lambda: next(blocks, None))()) is not None:
        yield block


def _as_download(response: HttpResponseBase, name: str) -> HttpResponseBase:
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
