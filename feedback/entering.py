"""The one way that a page or the API appends to a log. The result reaches the viewer's pages by push."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from django import forms
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from accounts.answers import accepted, over_socket, refusal
from accounts.models import User
from accounts.roles import SignedInRequest
from feedback import log
from feedback.sessions import Place
from library.access import is_analysed
from library.forms import EnteredForm

Columns: TypeAlias = dict[str, Any]

_PROFILE = forms.UUIDField(required=False, error_messages={"invalid": "Profile: Enter a valid UUID."})


@dataclass(frozen=True)
class Appending:
    """One kind of entry. `columns` gives the new row's, from the profile and the form's values.

    On a session's route it is given the `place` too. It refuses by raising a `ValidationError`.
    """

    kind: str
    form_class: type[EnteredForm]
    columns: Callable[..., Columns]

    def enter(self, user: User, given: Mapping[str, Any], **route: Any) -> None:
        """Raises `ValidationError` with the cause, or `Http404`."""
        form = self.form_class(given)
        if "video_id" in route and not is_analysed(user, route["video_id"]):
            raise ValidationError("This video has no rallies yet.")
        if not form.is_valid():
            raise ValidationError(refusal(form).text)
        client_id = form.cleaned_data.pop("client_id")
        place = {"place": Place(**route)} if route else {}
        try:
            # The page names its profile, since an entry made offline may arrive after a switch.
            named = _PROFILE.clean(given.get("profile"))
            profile = log.named_profile(user, named) if named else log.active_profile(user)
            row = self.columns(profile, **place, **form.cleaned_data)
            log.append(profile, client_id, self.kind, scope=route.get("scope", ""), **row)
        except ValidationError:
            if not log.has(user, client_id):  # a repeat may find its own work done
                raise
        except IntegrityError:
            raise Http404 from None  # the video was removed meanwhile

    def as_view(self) -> Callable[..., HttpResponse]:
        @over_socket
        @require_POST
        def view(request: SignedInRequest, **route: Any) -> HttpResponse:
            try:
                self.enter(request.user, request.POST, **route)
            except ValidationError as error:
                return refusal(" ".join(error.messages))
            return accepted()

        return view


def appends(kind: str, form_class: type[EnteredForm]) -> Callable[[Callable[..., Columns]], Appending]:
    return partial(Appending, kind, form_class)
