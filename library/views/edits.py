"""Leaving a stretch of a video out, restoring one, and undoing either."""

from uuid import UUID

from django.db import transaction
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.answers import accepted, over_socket, refusal
from accounts.roles import SignedInRequest
from library import edits
from library.access import video_to_manage
from library.forms import EditForm, UndoForm
from library.player import analysed
from reelrank.errors import BadInput


@over_socket
@require_POST
@transaction.atomic
def add(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video, form = video_to_manage(request.user, video_id), EditForm(request.POST)
    if not form.is_valid():
        return refusal(form)
    try:
        edits.enter_stretch(request.user, analysed(video), **form.cleaned_data)
    except BadInput as error:
        return refusal(str(error))
    return accepted()


@over_socket
@require_POST
@transaction.atomic
def undo(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video, form = video_to_manage(request.user, video_id), UndoForm(request.POST)
    if not form.is_valid():
        return refusal(form)
    try:
        edits.undo(request.user, video, **form.cleaned_data)
    except BadInput as error:
        return refusal(str(error))
    return accepted()
