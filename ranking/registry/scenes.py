"""The scene models' part of the Models page."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count

from library.models import Analysis, Job
from ranking.live_model import LiveModel
from ranking.models import Scene, SceneRelease, SceneVersion
from ranking.registry.verdicts import place_name, scene_verdicts
from ranking.scenes.upkeep import CATCH_UP


def scenes_state(live: LiveModel, page_number: str | None) -> dict[str, Any]:
    models = SceneVersion.objects.defer("data").order_by("-number").prefetch_related("videos")
    page = Paginator(models, 10).get_page(page_number)
    scenes = Scene.objects.filter(analysis__video__binned=None)
    problems = scenes.filter(stage="").exclude(problem="").values_list("problem")
    places = SceneRelease.objects.order_by("sport", "mode").values_list("sport", "mode").distinct()
    return {
        "on": settings.SCENES,
        "seen": scenes.exclude(backbone="").count(),
        "videos": Analysis.objects.filter(video__binned=None).count(),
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
