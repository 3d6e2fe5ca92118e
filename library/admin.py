from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.records import ReadOnly
from library import intake
from library.jobs import queue
from library.models import Collection, Job, Video
from library.shelf import bin
from reelrank.errors import BadInput


@admin.register(Video)
class Videos(ReadOnly):
    """A video is changed on its own page, and deleted from the bin, which also sees to its files."""

    list_display = ["title", "collection", "analysis__mode", "analysis__count", "created"]
    list_filter = ["analysis__mode", "collection", "is_sample", "created"]
    list_select_related = ["collection", "analysis"]
    search_fields = ["title", "collection__name", "sources__location"]
    ordering = ["-created"]
    actions = ["analyse_again", "move_to_bin"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Video]:
        videos = Video.objects.select_related(*self.list_select_related).defer("analysis__segments")
        return videos.order_by(*self.ordering)

    @admin.action(description="Analyse again")
    def analyse_again(self, request: HttpRequest, videos: QuerySet[Video]) -> None:
        for video in videos:
            intake.analyse_again(video)
        self.message_user(request, f"{len(videos)} queued.")

    @admin.action(description="Move to the bin")
    def move_to_bin(self, request: Any, videos: QuerySet[Video]) -> None:
        try:
            bin.put(request.user, chosen := list(videos))
        except BadInput as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            self.message_user(request, f"{len(chosen)} moved to the bin.")


@admin.register(Collection)
class Collections(ReadOnly):
    list_display = ["name", "owner", "audience", "teaches"]
    list_filter = ["audience", "teaches"]
    list_select_related = ["owner"]
    search_fields = ["name", "owner__username"]


@admin.register(Job)
class Jobs(ReadOnly):
    list_display = ["id", "kind", "video", "state", "stage", "percent", "attempts", "error"]
    list_filter = ["state", "kind"]
    list_select_related = ["video"]
    search_fields = ["video__title", "error"]
    actions = ["try_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return Job.objects.filter(video__binned=None)

    @admin.action(description="Try the failed ones again")
    def try_again(self, request: HttpRequest, jobs: QuerySet[Job, Any]) -> None:
        self.message_user(request, f"{queue.retry(jobs)} queued.")
