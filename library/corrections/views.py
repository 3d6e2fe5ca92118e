"""What the correcting page posts and fetches. Deleting and undoing go through `library.views.edits`."""

from uuid import UUID

from django import forms
from django.db import transaction
from django.http import Http404, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from accounts.answers import accepted, over_socket, refusal
from accounts.roles import SignedInRequest
from library import edits
from library.access import video_to_manage
from library.corrections import entering, frames
from library.forms import SpanForm
from library.jobs import queue
from library.models.analyses import Detection
from library.player import analysed
from reelrank.errors import BadInput


class CorrectionForm(SpanForm):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in entering.SPANS])
    spans_s = forms.JSONField(label="Spans", max_length=200)


@over_socket
@require_POST
@transaction.atomic
def add(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video, form = video_to_manage(request.user, video_id), CorrectionForm(request.POST)
    if not form.is_valid():
        return refusal(form)
    try:
        entering.correct(request.user, analysed(video), **form.cleaned_data)
    except BadInput as error:
        return refusal(str(error))
    return accepted()


@require_POST
def measure(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    """When the page opens, and to try again after a failure."""
    queue.add(edits.MEASURE, subject=str(video_to_manage(request.user, video_id).id))
    return accepted()


@require_safe
@gzip_page
@cache_control(private=True, no_cache=True)
def frame_times(request: SignedInRequest, video_id: UUID, detection_id: UUID) -> HttpResponse:
    path = frames.path_of(Detection(detection_id, video_to_manage(request.user, video_id).id))
    try:
        return HttpResponse(path.read_bytes(), content_type="application/json")
    except OSError:
        raise Http404 from None
