"""What the reel pages post, and the files that they fetch."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from accounts.answers import accepted, refusal
from accounts.roles import SignedInRequest
from library.streaming.ranges import file_response
from reels import choosing, editing, forms, making, outputs, uploads
from reels.access import own_reel
from reels.contents import Contents
from reels.formats import FILM, FORMATS
from reels.models import Output, Reel

AnyForm = TypeVar("AnyForm", bound=Form)


def valid(kind: type[AnyForm], request: SignedInRequest) -> AnyForm:
    if not (form := kind(request.POST)).is_valid():
        raise ValidationError(refusal(form).text)
    return form


def action(view: Callable[..., HttpResponse | None]) -> Callable[..., HttpResponse]:
    """A post whose `ValidationError` is shown to the user. A route with a reel passes the reel itself."""

    @require_POST
    @wraps(view)
    def answer(request: SignedInRequest, **route: Any) -> HttpResponse:
        if "reel_id" in route:
            route["reel"] = own_reel(request.user, route.pop("reel_id"))
        try:
            return view(request, **route) or accepted()
        except ValidationError as error:
            return refusal(" ".join(error.messages))

    return answer


@action
def start(request: SignedInRequest) -> None:
    """A new reel of one rally, which takes the post's id."""
    form = valid(forms.RallyForm, request)
    data = form.cleaned_data
    making.make_of_rally(request.user, data["client_id"], data["video"], form.span, listed=True)


@action
def add(request: SignedInRequest, reel: Reel) -> None:
    form = valid(forms.RallyForm, request)
    clip = making.rally_clip(request.user, form.cleaned_data["video"], form.span)[1]
    editing.add(reel, form.cleaned_data["client_id"], clip)


@action
def drop(request: SignedInRequest, reel: Reel) -> None:
    editing.drop(reel, **valid(forms.ClipForm, request).cleaned_data)


@action
def move(request: SignedInRequest, reel: Reel) -> None:
    editing.move(reel, **valid(forms.MoveForm, request).cleaned_data)


@action
def undo(request: SignedInRequest, reel: Reel) -> None:
    editing.undo(reel, **valid(forms.StepForm, request).cleaned_data)


@action
def choose_again(request: SignedInRequest, reel: Reel) -> None:
    form = valid(forms.ChoiceForm, request)
    length_s = form.length_s(choosing.usual_length_s(choosing.found_by(request.user, reel.query)))
    editing.choose_again(reel, form.cleaned_data["client_id"], length_s, form.cleaned_data["order"])


@action
def rename(request: SignedInRequest, reel: Reel) -> None:
    editing.set_fields(reel, **valid(forms.NameForm, request).cleaned_data, listed=True)


@action
def set_options(request: SignedInRequest, reel: Reel) -> None:
    editing.set_fields(reel, options=valid(forms.OptionsForm, request).cleaned_data)


@action
def set_originals(request: SignedInRequest, reel: Reel) -> None:
    editing.set_fields(reel, **valid(forms.OriginalsForm, request).cleaned_data)


@action
def upload(request: SignedInRequest, reel: Reel, slot: str) -> None:
    if slot not in uploads.SLOTS:
        raise Http404
    if "remove" in request.POST:
        uploads.remove(reel, slot)
    else:
        uploads.store(reel, slot, request.FILES.get("file"))


@action
def delete(request: SignedInRequest, reel: Reel) -> None:
    reel.delete()


@action
def ask(request: SignedInRequest, reel: Reel, kind: str) -> None:
    _check_format(kind)
    outputs.ask_for(reel, Contents(request.user, reel.clips), kind)


@action
def cancel(request: SignedInRequest, reel: Reel, kind: str) -> None:
    outputs.cancel(reel, kind)


@require_safe
@cache_control(private=True, no_cache=True)
def download(request: SignedInRequest, reel_id: UUID, kind: str) -> HttpResponseBase:
    reel = own_reel(request.user, reel_id)
    _check_format(kind)
    if not (output := outputs.current(reel, Contents(request.user, reel.clips), kind)):
        if kind != FILM:  # a script asks for these
            raise Http404
        messages.error(request, "The reel has changed since it was rendered. Render it again.")
        return redirect(reel)
    return file_of(request, reel, output, saved=not (kind == FILM and "watch" in request.GET))


def file_of(request: HttpRequest, reel: Reel, output: Output, *, saved: bool) -> HttpResponseBase:
    if "Range" not in request.headers:
        outputs.touch(output)
    response = file_response(request, output.path, FORMATS[output.kind].media_type)
    name = outputs.file_name(reel.title, output.kind)
    response["Content-Disposition"] = content_disposition_header(saved, name) or ""
    return response


def _check_format(kind: str) -> None:
    if kind not in FORMATS:
        raise Http404
