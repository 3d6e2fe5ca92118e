"""The one way that a view appends to a log. The result reaches the viewer's pages by push."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

from django import forms
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.answers import accepted, over_socket, refusal
from accounts.roles import SignedInRequest
from feedback import log
from feedback.sessions import Place
from library.access import is_analysed
from library.forms import EnteredForm

Columns: TypeAlias = dict[str, Any]

_PROFILE = forms.UUIDField(required=False, error_messages={"invalid": "Profile: Enter a valid UUID."})


def appends(kind: str, form_class: type[EnteredForm]) -> Callable[[Callable[..., Columns]], Any]:
    """Make a view of a function from the profile and the form's values to the new row's columns.

    On a session's route it is given the `place` too. It refuses by raising a `ValidationError`.
    """

    def decorate(columns: Callable[..., Columns]) -> Any:
        @over_socket
        @require_POST
        @wraps(columns)
        def view(request: SignedInRequest, **route: Any) -> HttpResponse:
            user, form = request.user, form_class(request.POST)
            if "video_id" in route and not is_analysed(user, route["video_id"]):
                return refusal("This video has no rallies yet.")
            if not form.is_valid():
                return refusal(form)
            client_id = form.cleaned_data.pop("client_id")
            place = {"place": Place(**route)} if route else {}
            try:
                # The page names its profile, since an entry made offline may arrive after a switch.
                named = _PROFILE.clean(request.POST.get("profile"))
                profile = log.named_profile(user, named) if named else log.active_profile(user)
                row = columns(profile, **place, **form.cleaned_data)
                log.append(profile, client_id, kind, scope=route.get("scope", ""), **row)
            except ValidationError as error:
                if not log.has(user, client_id):  # a repeat may find its own work done
                    return refusal(" ".join(error.messages))
            except IntegrityError:
                raise Http404 from None  # the video was removed meanwhile
            return accepted()

        return view

    return decorate
