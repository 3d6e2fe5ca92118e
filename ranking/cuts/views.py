from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.views.decorators.http import require_POST

from accounts import push
from accounts.answers import accepted, refusal
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest, require_admin
from library.access import visible_videos
from library.models import Video
from ranking import blind
from ranking.cuts import comparing
from ranking.cuts.labels import shown
from ranking.models import Cut
from reelrank.errors import BadInput

_PER_PAGE = 6


class CutsPage(LivePage):
    template = "ranking/cuts/cuts.html"
    regions = {"cuts": "ranking/cuts/list.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.TRAINING, push.LIBRARY]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        videos = visible_videos(user)
        cuts = Cut.objects.filter(video__in=videos).select_related("video__analysis", "edit", "job")
        page = Paginator(cuts.defer("video__analysis__segments").order_by("-id"), _PER_PAGE).get_page(
            query.get("page")
        )
        unfinished = blind.unfinished_ids(user)
        return {
            "page": page,
            # An editor's choice would sway a rater as much as a score.
            "cuts": [(cut, None if cut.video_id in unfinished else _result(cut)) for cut in page],
            "videos": videos.order_by("-created").values("id", "title", "analysis__duration_s"),
        }


def _result(cut: Cut) -> dict[str, Any] | None:
    if cut.stretches is None:
        return None
    analysis = cut.video.analysis
    made = zip(analysis.kept, shown(analysis, cut.stretches), strict=True)
    return {
        "rallies": [(row, analysis.rallies[row]["span"][0]) for row, is_shown in made if is_shown],
        "shown_s": sum(end_s - start_s for start_s, end_s in cut.stretches),
    }


class PairForm(forms.Form):
    client_id = forms.UUIDField()
    match = forms.ModelChoiceField(
        Video.objects.filter(analysis__isnull=False),
        error_messages={"invalid_choice": "It is not in the library, or not analysed yet."},
    )
    edit = forms.ModelChoiceField(
        Video.objects.all(), error_messages={"invalid_choice": "It is no longer in the library."}
    )


@require_POST
@transaction.atomic
def add(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    if not (form := PairForm(request.POST)).is_valid():
        return refusal(form)
    try:
        comparing.ask(request.user, **form.cleaned_data)
    except BadInput as error:
        return refusal(str(error))
    return accepted()


@require_POST
def remove(request: SignedInRequest, cut_id: int) -> HttpResponse:
    require_admin(request.user)
    Cut.objects.filter(pk=cut_id).delete()
    push.notify(push.TRAINING)
    return accepted()
