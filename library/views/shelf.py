"""The library page."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import F
from django.http import QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from library import access, intake
from library.models import Job

_PAGE_SIZE, _WAITING_SHOWN, _FAILED_SHOWN = 36, 4, 20


class LibraryPage(LivePage):
    template = "library/library.html"
    regions = {
        "offer": "library/parts/sample_offer.html",
        "activity": "library/parts/activity.html",
        "videos": "library/parts/videos.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.LIBRARY]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        return {
            **shelf_state(user, _PAGE_SIZE, query.get("page")),
            "destinations": access.own_collections(user),
            "private": intake.first_private_collection(user),
        }


def shelf_state(user: User, page_size: int, page: str | None = None) -> dict[str, Any]:
    """The videos that the user sees, newest first, and those on their way."""
    videos = access.visible_videos(user)
    analysed = videos.filter(analysis__isnull=False)
    cards = analysed.select_related("analysis", "collection").defer("analysis__segments")
    jobs = Job.objects.filter(video__in=videos).select_related("video__collection").order_by("id")
    jobs = jobs.annotate(analysed=F("video__analysis"))
    waiting = jobs.filter(state=Job.State.QUEUED)
    shown = [
        *jobs.filter(state=Job.State.RUNNING),
        *waiting[:_WAITING_SHOWN],
        *jobs.filter(state=Job.State.FAILED).reverse()[:_FAILED_SHOWN],
    ]
    sample = videos.filter(is_sample=True, collection__in=access.own_collections(user)).first()
    return {
        "page": Paginator(cards.order_by("-created"), page_size).get_page(page),
        "jobs": [(job, job.video and access.manages(user, job.video.collection)) for job in shown],
        "more_jobs": jobs.count() - len(shown),
        "under_way": any(job.state != Job.State.FAILED for job in shown),
        "sample": sample,
        "offer_removal": sample and not sample.sample_kept and analysed.filter(is_sample=False).exists(),
        "chunk_bytes": settings.UPLOAD_CHUNK_BYTES,
    }
