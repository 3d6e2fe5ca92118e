"""What an owner does with a video."""

from uuid import UUID

from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts import push
from accounts.answers import accepted, refusal
from accounts.roles import SignedInRequest
from library import intake, own_spans
from library.access import video_to_manage
from library.forms import EnteredForm, ModeForm
from library.models import Job
from library.shelf import bin, facts
from library.shelf.filters import VideoFilter
from library.shelf.forms import VideoForm, suggestions
from reelrank.errors import BadInput


@require_POST
def add_sample(request: SignedInRequest) -> HttpResponse:
    intake.add_sample(request.user)
    return accepted()


@require_POST
def keep_sample(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video = video_to_manage(request.user, video_id)
    video.sample_kept = True
    video.save(update_fields=["sample_kept"])
    push.notify(push.LIBRARY)
    return accepted()


def edit(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video = video_to_manage(request.user, video_id)
    form = VideoForm(request.POST or None, request.user, video)
    if form.is_valid():
        try:
            facts.edit(request.user, video, form.change)
            return redirect(video)
        except BadInput as error:
            form.add_error(None, str(error))
            video.refresh_from_db()
    known = suggestions(VideoFilter(request.user, QueryDict()).known)
    return render(request, "library/edit_video.html", {"form": form, "video": video, "known": known})


@require_POST
@transaction.atomic
def choose_mode(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    video, form = video_to_manage(request.user, video_id), ModeForm(request.POST)
    if not form.is_valid():
        return refusal(form)
    if video.mode != form.cleaned_data["mode"]:
        video.mode = form.cleaned_data["mode"]
        video.save(update_fields=["mode"])
        intake.analyse_again(video)
    return accepted()


@require_POST
def detect_segments(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    """Give up the imported spans."""
    video, form = video_to_manage(request.user, video_id), EnteredForm(request.POST)
    if not form.is_valid():
        return refusal(form)
    own_spans.set_spans(request.user, form.cleaned_data["client_id"], video, None)
    return accepted()


@require_POST
def analyse_again(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    intake.analyse_again(video_to_manage(request.user, video_id))
    return accepted()


@require_POST
def dismiss_failure(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    """Go on with the analysis from before the one that failed."""
    video = video_to_manage(request.user, video_id)
    video.jobs.filter(state=Job.State.FAILED, video__analysis__isnull=False).delete()
    push.notify(push.LIBRARY, push.video_topic(video.id))
    return accepted()


@require_POST
def remove(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    try:
        bin.remove(request.user, video_to_manage(request.user, video_id))
    except BadInput as error:
        return refusal(str(error))
    return accepted()
