"""The admin's page for the search by words, and the pictures of the moments that matched."""

from typing import Any
from uuid import UUID

from django.db.models import Sum
from django.http import Http404, HttpResponse, QueryDict
from django.views.decorators.http import require_POST, require_safe

from accounts import push
from accounts.answers import accepted
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest, require_admin
from library.access import video_to_see
from library.jobs import queue
from library.models import Job
from library.models.words import Description
from library.player import analysis_of
from library.views.media import lasting
from library.words import files, upkeep
from library.words.switch import DESCRIBE, EVERYTHING, FORGET, TOPIC, is_on

_RALLY_S, _RALLY_BYTES = 2, 45_000
"""Roughly what one costs, from `make bench B=words`."""

_PROBLEMS_SHOWN = 10


class SettingsPage(LivePage):
    template = "library/words/settings.html"
    regions = {"search": "library/words/progress.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [TOPIC, push.LIBRARY, queue.topic(DESCRIBE, EVERYTHING), queue.topic(DESCRIBE, FORGET)]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        videos, lacking = upkeep.analyses().count(), upkeep.lacking()
        unseen = upkeep.analyses().exclude(video__in=upkeep.searchable().values("video"))
        rallies = unseen.aggregate(all=Sum("count"))["all"] or 0
        jobs = {job.subject: job for job in Job.objects.filter(kind=DESCRIBE)}
        job = jobs.get(EVERYTHING)
        problems = Description.objects.filter(video__in=lacking.values("video"), failures__gt=0)
        if job and job.state == Job.State.RUNNING:  # one with no cause may be the video that it is at
            problems = problems.exclude(problem="")
        return {
            "on": is_on(),
            "videos": videos,
            "described": videos - lacking.count(),
            "rallies": rallies,
            "work_s": rallies * _RALLY_S,
            "work_bytes": rallies * _RALLY_BYTES,
            "used_bytes": Description.objects.aggregate(all=Sum("size_bytes"))["all"],
            "job": job,
            "forgetting": jobs.get(FORGET),
            "problems": problems.select_related("video").order_by("retry_at")[:_PROBLEMS_SHOWN],
            "more_problems": max(problems.count() - _PROBLEMS_SHOWN, 0),
        }


@require_POST
def turn(request: SignedInRequest, on: bool) -> HttpResponse:
    require_admin(request.user)
    upkeep.turn(on, request.user)
    return accepted()


@require_POST
def forget(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    upkeep.forget(request.user)
    return accepted()


@require_safe
def picture(request: SignedInRequest, video_id: UUID, moment_ms: int) -> HttpResponse:
    if not (analysis := analysis_of(video_to_see(request.user, video_id))):
        raise Http404
    path = files.folder(video_id, analysis.fingerprint) / files.picture_name(moment_ms)
    return lasting(path.read_bytes, "image/webp")
