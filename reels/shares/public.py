"""What a stranger gets. All of it lies under /s/, and none of it sets a cookie."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from library.streaming.ranges import file_response
from reels import outputs
from reels.formats import FILM
from reels.models import Output, Share
from reels.shares import links

_ASSETS = {"page.css": ("css/shared.css", "text/css"), "icon.svg": ("logo.svg", "image/svg+xml")}
_HEADERS = {
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-store",  # no copy outlives the link
}
_RETRY_S = 5


def public(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A link that has ended looks like one that never was."""

    @login_not_required
    @csrf_exempt  # nothing here takes a post, and the refusal of one would draw a page of the app
    @require_safe
    @wraps(view)
    def answer(request: HttpRequest, **route: Any) -> HttpResponseBase:
        try:
            response = view(request, **route)
        except (Http404, FileNotFoundError):
            response = HttpResponse(render_to_string("reels/shares/gone.html"), status=404)
        for name, value in _HEADERS.items():
            response[name] = value
        return response

    return answer


@public
def page(request: HttpRequest, token: str) -> HttpResponse:
    share = _share(token)
    if share.shown and share.shown.ready:
        context = {"share": share, "address": settings.PUBLIC_URL}
        return HttpResponse(render_to_string("reels/shares/shared.html", context))
    return HttpResponse(render_to_string("reels/shares/soon.html"), headers={"Refresh": str(_RETRY_S)})


@public
def video(request: HttpRequest, token: str) -> HttpResponseBase:
    share = _share(token)
    response = file_response(request, _file(share).path, "video/mp4")
    name = outputs.file_name(share.title, FILM)
    response["Content-Disposition"] = content_disposition_header(False, name) or ""
    return response


@public
def poster(request: HttpRequest, token: str) -> HttpResponse:
    return HttpResponse(_file(_share(token)).poster.read_bytes(), content_type="image/jpeg")


@public
def asset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _ASSETS:
        raise Http404
    source, media_type = _ASSETS[name]
    return HttpResponse(Path(str(finders.find(source))).read_bytes(), content_type=media_type)


@public
def nothing(request: HttpRequest) -> HttpResponse:
    raise Http404


def _share(token: str) -> Share:
    if not (share := links.opened_by(token)):
        raise Http404
    return share


def _file(share: Share) -> Output:
    if not share.shown:
        raise Http404
    return share.shown
