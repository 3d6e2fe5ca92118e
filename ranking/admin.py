from typing import Any

from django.contrib import admin
from django.db.models import QuerySet

from accounts.records import ReadOnly
from ranking.blind import unfinished
from ranking.live_model import live_model
from ranking.models import Label, ModelVersion, Release


@admin.register(Label)
class Labels(ReadOnly):
    list_display = ["id", "video", "start_s", "end_s", "user", "guest", "kind", "score", "created"]
    list_filter = ["kind", ("user", admin.RelatedOnlyFieldListFilter), "video__collection", "created"]
    list_select_related = ["video", "user"]
    search_fields = ["video__title", "user__username", "guest"]
    ordering = ["-id"]

    def get_queryset(self, request: Any) -> QuerySet[Label]:
        return Label.objects.exclude(video__in=unfinished(request.user))


@admin.register(ModelVersion)
class Models(ReadOnly):
    list_display = ["number", "modes", "live_for", "rallies", "raters", "imported", "created"]
    list_filter = ["imported", "created"]
    search_fields = ["number", "modes", "videos__title"]
    fields = [*list_display, "videos", "contests"]
    ordering = ["-number"]

    def live_for(self, model: ModelVersion) -> str:
        return ", ".join(mode for mode, each in live_model().trained.items() if each.id == model.id)


@admin.register(Release)
class Releases(ReadOnly):
    list_display = ["created", "mode", "model", "user"]
    list_filter = ["mode"]
    list_select_related = ["model", "user"]
    search_fields = ["model__number", "user__username"]
