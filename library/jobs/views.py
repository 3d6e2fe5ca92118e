"""Cancelling work, and trying it again."""

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.answers import accepted
from accounts.roles import SignedInRequest, require_admin
from library.access import video_to_manage
from library.jobs import queue
from library.models import Job


@require_POST
def cancel_analysis(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    """By its video, since one step's job may have given way to the next since the page was drawn."""
    queue.halt(video_to_manage(request.user, video_id).jobs.all())
    return accepted()


@require_POST
def act_on_kind(request: SignedInRequest, action: str, kind: str) -> HttpResponse:
    """For work on the library as a whole, such as training."""
    require_admin(request.user)
    (queue.retry if action == "retry" else queue.halt)(Job.objects.filter(kind=kind, video=None))
    return accepted()
