"""The scene models' part of the Models page."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET, require_POST

from accounts.answers import accepted, refusal
from accounts.roles import SignedInRequest, require_admin
from library.models import Analysis, Job
from ranking.live_model import LiveModel
from ranking.models import Scene, SceneRelease, SceneVersion
from ranking.modes import MODE_NAMES
from ranking.registry.files import download
from ranking.registry.verdicts import place_name, scene_verdicts
from ranking.scenes import versions
from ranking.scenes.upkeep import CATCH_UP
from reelrank.errors import BadInput


def scenes_state(live: LiveModel, page_number: str | None) -> dict[str, Any]:
    models = SceneVersion.objects.defer("data").order_by("-number").prefetch_related("videos")
    page = Paginator(models, 10).get_page(page_number)
    problems = Scene.objects.filter(stage="").exclude(problem="").values_list("problem")
    places = SceneRelease.objects.order_by("sport", "mode").values_list("sport", "mode").distinct()
    return {
        "on": settings.SCENES,
        "seen": Scene.objects.exclude(backbone="").count(),
        "videos": Analysis.objects.count(),
        "job": Job.objects.filter(kind=CATCH_UP).order_by("id").last(),
        "problems": problems.annotate(Count("pk")),
        "places": [_place_state(*place) for place in places],
        "page": page,
        "versions": [(model, sum(model.sources.values()), scene_verdicts(model, live)) for model in page],
    }


def _place_state(sport: str, mode: str) -> dict[str, Any]:
    releases = SceneRelease.objects.filter(sport=sport, mode=mode).select_related("user", "model")
    latest, before, *_ = *releases.defer("model__data").order_by("-id")[:2], None, None
    return {"name": place_name(sport, mode), "release": latest, "before": before and before.model}


class ReleaseForm(forms.Form):
    """A model, or else the sport that is to have none: empty for the shared one."""

    model = forms.ModelChoiceField(SceneVersion.objects.defer("data"), required=False)
    sport = forms.CharField(required=False)


@require_POST
def make_live(request: SignedInRequest, mode: str) -> HttpResponse:
    require_admin(request.user)
    if mode not in MODE_NAMES:
        raise Http404
    if not (form := ReleaseForm(request.POST)).is_valid():
        return refusal("That scene model no longer exists.")
    model = form.cleaned_data["model"]
    try:
        versions.release(model.sport if model else form.cleaned_data["sport"], mode, model, request.user)
    except BadInput as error:
        return refusal(str(error))
    return accepted()


@require_GET
def export_model(request: SignedInRequest, model_id: UUID) -> HttpResponse:
    require_admin(request.user)
    return download(get_object_or_404(SceneVersion, pk=model_id))
