from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_GET, require_POST

from accounts import push
from accounts.answers import accepted, refusal
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest, require_admin
from library.jobs import queue
from library.sports import sport_named
from ranking import training, versions
from ranking.live_model import live_model
from ranking.models import ModelVersion, Release, SceneVersion
from ranking.modes import MODE_NAMES
from ranking.registry.files import download, imported
from ranking.registry.scenes import scenes_state
from ranking.registry.state import training_state
from ranking.registry.verdicts import verdict
from ranking.scenes import versions as scene_versions
from ranking.scenes.upkeep import TRAIN
from reelrank.errors import BadInput


class ModelsPage(LivePage):
    template = "ranking/models.html"
    regions = {
        "model": "ranking/parts/model.html",
        "versions": "ranking/parts/versions.html",
        "scenes": "ranking/parts/scenes.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.TRAINING]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        live = live_model()
        models = ModelVersion.objects.defer("data", "report").order_by("-number").prefetch_related("videos")
        page = Paginator(models, 10).get_page(query.get("page"))
        return training_state(user) | {
            "outcomes": [],
            "scenes": scenes_state(live, query.get("scenes")),
            "page": page,
            "modes": [_mode_state(mode) | {"model": live.of(mode)} for mode in MODE_NAMES],
            "versions": [(model, [verdict(model, mode, live) for mode in model.modes]) for model in page],
        }


def _mode_state(mode: str) -> dict[str, Any]:
    releases = Release.objects.filter(mode=mode).select_related("user", "model").defer("model__data")
    latest, before, *_ = *releases.order_by("-id")[:2], None, None
    return {"mode": mode, "name": MODE_NAMES[mode], "release": latest, "before": before and before.model}


@require_POST
def train(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    try:
        svrs, scenes = training.begin(request.user)
    except BadInput as error:
        return refusal(str(error))
    if svrs:
        queue.add("train")
    if scenes:
        queue.add(TRAIN)
    return accepted()


class ReleaseForm(forms.Form):
    model = forms.ModelChoiceField(ModelVersion.objects.all(), required=False)

    def release(self, mode: str, user: User) -> None:
        versions.release(mode, self.cleaned_data["model"], user)


class SceneReleaseForm(forms.Form):
    """A model, or else the sport that is to have none: empty for the shared one."""

    model = forms.ModelChoiceField(SceneVersion.objects.defer("data"), required=False)
    sport = forms.CharField(required=False)

    def release(self, mode: str, user: User) -> None:
        model = self.cleaned_data["model"]
        sport = model.sport if model else sport_named(self.cleaned_data["sport"])
        scene_versions.release(sport, mode, model, user)


@require_POST
@transaction.atomic
def make_live(request: SignedInRequest, mode: str, scene: bool = False) -> HttpResponse:
    require_admin(request.user)
    if mode not in MODE_NAMES:
        raise Http404
    form: ReleaseForm | SceneReleaseForm = (SceneReleaseForm if scene else ReleaseForm)(request.POST)
    if not form.is_valid():
        return refusal("That model no longer exists.")
    try:
        form.release(mode, request.user)
    except BadInput as error:
        return refusal(str(error))
    return accepted()


@require_GET
def export_model(request: SignedInRequest, model_id: UUID) -> HttpResponse:
    require_admin(request.user)
    scene_model = SceneVersion.objects.filter(pk=model_id).first()
    return download(scene_model or get_object_or_404(ModelVersion, pk=model_id))


@require_POST
def import_model(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    try:
        if not (file := request.FILES.get("file")):
            raise BadInput("Choose a model file first.")
        model = imported(file.read())
    except BadInput as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{model} is imported. It ranks nothing until you make it live.")
    return redirect("models")
