import math
from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.views.decorators.http import require_POST

from accounts import push
from accounts.answers import accepted, over_socket, refusal
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest, require_rater
from library.access import video_to_see, visible_videos
from library.forms import SpanForm
from library.models import Analysis
from library.player import player_state
from ranking.labels import Ratings, standing
from ranking.models import Label
from ranking.registry.state import training_state
from reelrank.models.scale import HIGHEST, LOWEST


class LabelForm(SpanForm):
    score = forms.FloatField(min_value=LOWEST, max_value=HIGHEST, required=False)


def _own_scores(user: User, analysis: Analysis) -> list[float | None]:
    said = standing(Label.objects.filter(user=user, guest="", video=analysis.video_id))[analysis.video_id]
    scores = Ratings.of(analysis, said).scores([user.pk])[0]
    return [None if math.isnan(score) else score for score in scores.tolist()]


class TrainingPage(LivePage):
    template = "ranking/training.html"
    regions = {"model": "ranking/parts/model.html", "videos": "ranking/parts/videos.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.TRAINING]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_rater(user)
        analyses = Analysis.objects.filter(video__in=visible_videos(user), count__gt=0).select_related(
            "video"
        )
        page = Paginator(analyses.defer("segments").order_by("-video__created"), 20).get_page(
            query.get("page")
        )
        rows = []
        for analysis in page:
            own = _own_scores(user, analysis)
            rows.append((analysis, len(own) - own.count(None)))
        return {**training_state(user), "page": page, "rows": rows}


class ScoringPage(LivePage):
    """Rallies in the order of play, with no model's score to sway the rater."""

    template = "ranking/scoring.html"
    regions = {
        "screen": "library/parts/screen.html",
        "rallies": "ranking/parts/rallies.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.TRAINING, push.video_topic(route["video_id"])]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_rater(user)
        state = player_state(user, video_to_see(user, route["video_id"]))
        rallies = []
        if analysis := state["analysis"]:
            own = _own_scores(user, analysis)
            rallies = [
                {"row": row, "start_s": analysis.spans_s[row, 0], "score": score}
                for row, score in zip(analysis.kept, own, strict=True)
            ]
        return {
            **state,
            "rallies": rallies,
            "done": sum(rally["score"] is not None for rally in rallies),
            "steps": [step / 10 for step in range(1, 11)],
        }


@over_socket
@require_POST
def add_label(request: SignedInRequest, video_id: UUID) -> HttpResponse:
    require_rater(request.user)
    form = LabelForm(request.POST)
    with transaction.atomic():
        video = video_to_see(request.user, video_id)
        if not form.is_valid():
            return refusal(form)
        values = {**form.cleaned_data, "video": video}
        Label.objects.get_or_create(values, user=request.user, client_id=values["client_id"])
        push.notify(push.TRAINING)
    return accepted()
