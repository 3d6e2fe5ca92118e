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
from accounts.roles import SignedInRequest, require_admin, require_rater
from library.access import video_to_see, visible_videos
from library.forms import SpanForm
from library.jobs import queue
from library.models import Analysis, Job
from library.player import player_state
from ranking import training
from ranking.labels import all_scores, ground_truth, scores_by_rater
from ranking.live_model import live_model
from ranking.models import Label
from reelrank.models.ranker import training_obstacle
from reelrank.models.scale import HIGHEST, LOWEST


class LabelForm(SpanForm):
    score = forms.FloatField(min_value=LOWEST, max_value=HIGHEST, required=False)


def _training_state(user: User) -> dict[str, Any]:
    """Only admins train, and only they may know of scores on videos that others cannot see."""
    if not user.is_admin:
        return {"model": live_model()}
    scores = all_scores(ground_truth())
    return {
        "model": live_model(),
        "scored": len(scores),
        "obstacle": training_obstacle(scores),
        "training": Job.objects.filter(kind="train").order_by("-id").first(),
    }


def _own_scores(user: User, analysis: Analysis, labels: Any) -> list[float | None]:
    if (scores := scores_by_rater(analysis, labels).get(user.pk)) is None:
        return [None] * analysis.count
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
        labels = list(Label.objects.filter(user=user, video__in=[analysis.video_id for analysis in page]))
        rows = []
        for analysis in page:
            own = _own_scores(user, analysis, [each for each in labels if each.video_id == analysis.video_id])
            rows.append((analysis, len(own) - own.count(None)))
        return {**_training_state(user), "page": page, "rows": rows}


class ScoringPage(LivePage):
    """Rallies in the order of play, with no model's score to sway the rater."""

    template = "ranking/scoring.html"
    regions = {
        "screen": "library/parts/screen.html",
        "rallies": "ranking/parts/rallies.html",
        "model": "ranking/parts/model.html",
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
            own = _own_scores(user, analysis, Label.objects.filter(user=user, video=analysis.video_id))
            rallies = [
                {"row": row, "start_s": analysis.spans_s[row, 0], "score": score}
                for row, score in zip(analysis.kept, own, strict=True)
            ]
        return {
            **state,
            **_training_state(user),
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


@require_POST
def train(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    if obstacle := training.obstacle():
        return refusal(obstacle)
    queue.add("train")
    return accepted()
