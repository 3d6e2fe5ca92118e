"""What a viewer enters. Each view appends one row to their log; the result arrives by push."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

from django.db import transaction
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.answers import accepted, refusal
from accounts.models import User
from accounts.roles import SignedInRequest
from feedback import log
from feedback.forms import MarkForm, SettingsForm
from feedback.models import Entry
from feedback.ranked import rank_for
from library.access import video_to_see
from library.forms import EnteredForm, SpanForm
from library.models import Video
from library.player import analysis_of

Columns: TypeAlias = dict[str, Any]


def appends(kind: str, form_class: type[EnteredForm]) -> Callable[[Callable[..., Columns]], Any]:
    """Make a view of a function from the user and the form's values to the new row's columns."""

    def decorate(columns: Callable[..., Columns]) -> Any:
        @require_POST
        @wraps(columns)
        @transaction.atomic
        def view(request: SignedInRequest, **route: Any) -> HttpResponse:
            video = {"video": video_to_see(request.user, route["video_id"])} if route else {}
            if video and not analysis_of(video["video"]):
                return refusal("This video has no rallies yet.")
            form = form_class(request.POST)
            if not form.is_valid():
                return refusal(form)
            client_id = form.cleaned_data.pop("client_id")
            log.append(request.user, client_id, kind, **columns(request.user, **video, **form.cleaned_data))
            return accepted()

        return view

    return decorate


@appends(Entry.Kind.MARK, MarkForm)
def mark(user: User, satisfying: bool | None, **span: Any) -> Columns:
    return {**span, "value": {"satisfying": satisfying}}


@appends(Entry.Kind.PLAY, SpanForm)
def play(user: User, **span: Any) -> Columns:
    return span


@appends(Entry.Kind.ROUND, EnteredForm)
def end_round(user: User, video: Video) -> Columns:
    """The list is kept with the round, so that RA stays what the viewer saw under any later model."""
    ranked = rank_for(user, video.analysis)
    lists = {"passing": ranked.passing, "next_best": ranked.next_best}
    return {
        "video": video,
        "value": {name: ranked.sheet.spans_s[rows].tolist() for name, rows in lists.items()},
    }


@appends(Entry.Kind.SETTINGS, SettingsForm)
def change_settings(user: User, **settings: Any) -> Columns:
    return {"value": {name: value for name, value in settings.items() if value is not None}}


@appends(Entry.Kind.RESET, EnteredForm)
def reset(user: User) -> Columns:
    return {}
