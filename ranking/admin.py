from typing import Any

from django.contrib import admin
from django.db.models import QuerySet

from accounts.records import ReadOnly
from ranking.blind import unfinished
from ranking.live_model import live_model
from ranking.models import Label, ModelVersion, Release, Scene, SceneRelease, SceneVersion


@admin.register(Label)
class Labels(ReadOnly):
    list_display = ["id", "video", "start_s", "end_s", "user", "guest", "kind", "score", "created"]
    list_filter = ["kind", ("user", admin.RelatedOnlyFieldListFilter), "video__collection", "created"]
    list_select_related = ["video", "user"]
    search_fields = ["video__title", "user__username", "guest"]
    ordering = ["-id"]

    def get_queryset(self, request: Any) -> QuerySet[Label]:
        return Label.objects.filter(video__binned=None).exclude(video__in=unfinished(request.user))


@admin.register(ModelVersion)
class Models(ReadOnly):
    list_display = ["number", "modes", "live_for", "rallies", "raters", "imported", "created"]
    list_filter = ["imported", "created"]
    search_fields = ["number", "modes", "videos__title"]
    fields = ["number", "modes", "live_for", "rallies", "raters", "imported", "created", "videos", "contests"]
    ordering = ["-number"]

    def live_for(self, model: ModelVersion) -> str:
        return ", ".join(mode for mode, each in live_model().trained.items() if each.id == model.id)


@admin.register(Release)
class Releases(ReadOnly):
    list_display = ["created", "mode", "model", "user"]
    list_filter = ["mode"]
    list_select_related = ["model", "user"]
    search_fields = ["model__number", "user__username"]


@admin.register(SceneVersion)
class SceneModels(ReadOnly):
    list_display = ["number", "sport", "modes", "live_for", "learned_from", "backbone", "imported", "created"]
    list_filter = ["sport", "imported", "fine_tuned", "created"]
    search_fields = ["number", "sport", "modes", "videos__title"]
    exclude = ["id", "data"]
    ordering = ["-number"]

    def get_queryset(self, request: Any) -> QuerySet[SceneVersion]:
        return SceneVersion.objects.defer("data")

    def live_for(self, model: SceneVersion) -> str:
        return ", ".join(mode for (_, mode), each in live_model().scenes.items() if each == model)


@admin.register(SceneRelease)
class SceneReleases(ReadOnly):
    list_display = ["created", "sport", "mode", "model", "by_hand", "user"]
    list_filter = ["sport", "mode", "by_hand"]
    search_fields = ["model__number", "sport", "user__username"]

    def get_queryset(self, request: Any) -> QuerySet[SceneRelease]:
        return SceneRelease.objects.select_related("model", "user").defer("model__data")


@admin.register(Scene)
class Scenes(ReadOnly):
    list_display = ["analysis__video", "backbone", "model", "stage", "problem", "retry_at"]
    list_filter = ["backbone", ("problem", admin.EmptyFieldListFilter)]
    search_fields = ["analysis__video__title", "problem"]

    def get_queryset(self, request: Any) -> QuerySet[Scene]:
        scenes = Scene.objects.filter(analysis__video__binned=None).select_related("analysis__video", "model")
        return scenes.defer("analysis__segments", "model__data")
