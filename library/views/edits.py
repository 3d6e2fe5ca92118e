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
from library.models import Edit
from library.player import analysis_of
from reelrank.timecode import timecode


@over_socket
@require_POST
@transaction.atomic
def add(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video, form = video_to_manage(request.user, video_id), EditForm(request.POST)
    if not (analysis := analysis_of(video)):
        return refusal("This video is not analysed yet.")
    if not form.is_valid():
        return refusal(form)
    if form.cleaned_data["start_s"] >= analysis.duration_s:
        return refusal(f"The stretch must start before the video ends, at {timecode(analysis.duration_s)}.")
    end_s = min(form.cleaned_data.pop("end_s"), analysis.duration_s)
    edits.append(request.user, video=video, end_s=end_s, **form.cleaned_data)
    return accepted()


@over_socket
@require_POST
@transaction.atomic
def undo(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video, form = video_to_manage(request.user, video_id), UndoForm(request.POST)
    if not form.is_valid():
        return refusal(form)
    made = video.edits.exclude(kind=Edit.Kind.UNDO).filter(client_id=form.cleaned_data["undoes"])
    if not (span := made.values("start_s", "end_s").first()):
        return refusal("This video has no such edit to undo.")
    edits.append(request.user, video=video, kind=Edit.Kind.UNDO, **span, **form.cleaned_data)
    return accepted()
