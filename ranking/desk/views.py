"""What raters and admins post."""

from uuid import UUID, uuid5

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from accounts.answers import accepted, over_socket, refusal
from accounts.models import User
from accounts.roles import SignedInRequest, require_admin, require_rater
from library import edits
from library.access import video_to_see, visible_videos
from library.forms import EnteredForm, UndoForm
from library.models import Edit, Video
from ranking.desk import sittings
from ranking.desk.agreement import ratings_in_sight
from ranking.desk.forms import ClosingForm, LabelForm
from reelrank.errors import BadInput


@over_socket
@require_POST
@transaction.atomic
def add_label(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    require_rater(request.user)
    video, form = video_to_see(request.user, video_id), LabelForm(request.POST)
    if not form.is_valid():
        return refusal(form)
    sittings.enter(request.user, video, **form.cleaned_data)
    return accepted()


@over_socket
@require_POST
@transaction.atomic
def undo_label(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    require_rater(request.user)
    video, form = video_to_see(request.user, video_id), UndoForm(request.POST)
    if not form.is_valid():
        return refusal(form)
    try:
        sittings.undo(request.user, video, **form.cleaned_data)
    except BadInput as error:
        return refusal(str(error))
    return accepted()


@require_POST
@transaction.atomic
def finish(request: SignedInRequest, video_id: UUID | None = None) -> HttpResponse:
    """One video, or all that wait."""
    require_rater(user := request.user)
    sittings.finish(user.pk, [video_to_see(user, video_id).id] if video_id else sittings.waiting_ids(user))
    return accepted()


@require_POST
@transaction.atomic
def close(request: SignedInRequest, video_id: UUID | None = None) -> HttpResponse:
    """Close or reopen one video, or all."""
    videos = _admins_videos(request.user, video_id)
    if not (form := ClosingForm(request.POST)).is_valid():
        return refusal(form)
    sittings.set_closed(videos, form.cleaned_data["closed"])
    return accepted()


@require_POST
@transaction.atomic
def leave_out_non_rallies(request: SignedInRequest, video_id: UUID | None = None) -> HttpResponse:
    """Of one video, or of all. Each is an edit of its own, which the match's page can restore."""
    videos = _admins_videos(request.user, video_id)
    if not (form := EnteredForm(request.POST)).is_valid():
        return refusal(form)
    for each in ratings_in_sight(request.user, videos):
        analysis = each.analysis
        for start_s, end_s in analysis.spans_s[analysis.kept][each.no_rally].tolist():
            edit_id = uuid5(form.cleaned_data["client_id"], f"{analysis.video_id} {start_s}")
            edits.append(
                request.user, edit_id, analysis.video, kind=Edit.Kind.EXCLUDE, start_s=start_s, end_s=end_s
            )
    return accepted()


def _admins_videos(user: User, video_id: UUID | None) -> QuerySet[Video]:
    videos = Video.objects.filter(pk=video_to_see(user, video_id).pk) if video_id else visible_videos(user)
    require_admin(user)
    return videos
