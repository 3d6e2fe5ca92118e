"""Actions on many videos at once. Each changes all of them or none."""

from collections.abc import Callable
from functools import wraps
from uuid import UUID

from django.db import transaction
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.answers import accepted, refusal
from accounts.roles import SignedInRequest
from library import intake
from library.access import binned_to_manage, videos_to_manage
from library.shelf import bin, facts
from library.shelf.forms import BulkForm, SelectionForm
from reelrank.errors import BadInput


def _on_selection(act: Callable[..., HttpResponse | None]) -> Callable[..., HttpResponse]:
    @require_POST
    @wraps(act)
    def view(request: SignedInRequest) -> HttpResponse:
        if not (form := SelectionForm(request.POST)).is_valid():
            return refusal(form)
        try:
            with transaction.atomic():
                return act(request, form.cleaned_data["videos"]) or accepted()
        except BadInput as error:
            return refusal(str(error))

    return view


@_on_selection
def change(request: SignedInRequest, ids: set[UUID]) -> HttpResponse | None:
    if not (form := BulkForm(request.POST, request.user)).is_valid():
        return refusal(form)
    facts.apply(request.user, videos_to_manage(request.user, ids), form.change)
    return None


@_on_selection
def analyse_again(request: SignedInRequest, ids: set[UUID]) -> None:
    for video in videos_to_manage(request.user, ids):
        intake.analyse_again(video)


@_on_selection
def remove(request: SignedInRequest, ids: set[UUID]) -> None:
    bin.put(request.user, videos_to_manage(request.user, ids))


@_on_selection
def restore(request: SignedInRequest, ids: set[UUID]) -> None:
    bin.restore(binned_to_manage(request.user, ids))


@_on_selection
def destroy(request: SignedInRequest, ids: set[UUID]) -> None:
    bin.destroy(binned_to_manage(request.user, ids))
