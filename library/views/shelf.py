"""The library page and its bin."""

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import F, OuterRef, QuerySet
from django.http import QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from library import access, intake
from library.models import Job, SourceFile, Video
from library.shelf import bin
from library.shelf.filters import VideoFilter
from library.shelf.forms import BulkForm, suggestions
from library.shelf.sorts import SORTS, in_order

_PAGE_SIZE, _WAITING_SHOWN, _FAILED_SHOWN = 36, 4, 20


class LibraryPage(LivePage):
    template = "library/library.html"
    regions = {
        "offer": "library/parts/sample_offer.html",
        "activity": "library/parts/activity.html",
        "find": "library/parts/find.html",
        "videos": "library/parts/videos.html",
        "names": "library/parts/name_lists.html",
    }
    working = ("activity", "videos")

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.LIBRARY]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        narrowed, waiting = VideoFilter(user, query), "waiting" in query
        sort = query["sort"] if query.get("sort") in SORTS else "added"
        ids = in_order(narrowed.videos.filter(analysis__isnull=waiting), SORTS[str(sort)])
        page = Paginator(ids, _PAGE_SIZE).get_page(query.get("page"))
        cards = _cards(narrowed.videos).in_bulk(page.object_list)
        return {
            **_activity(user),
            "filter": narrowed,
            "filter_query": urlencode(narrowed.pairs),
            "query": query,
            "sorts": SORTS,
            "sort": sort,
            "waiting": waiting,
            "not_analysed": narrowed.videos.filter(analysis__isnull=True).count(),
            "matching": ",".join(map(str, ids)),
            "page": page,
            "videos": [cards[each] for each in page if each in cards],
            "known": suggestions(narrowed.known),
            "bulk": BulkForm(None, user),
            "destinations": access.own_collections(user),
            "private": intake.first_private_collection(user),
        }


class BinPage(LivePage):
    template = "library/bin.html"
    regions = {"binned": "library/parts/bin_list.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return []  # the bin changes only with access, which every page follows

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        binned = access.binned_videos(user).order_by("-binned", "-created")
        rows = binned.select_related("collection", "binned_by").annotate(due=F("binned") + bin.KEPT_FOR)
        return {
            "page": Paginator(rows, _PAGE_SIZE).get_page(query.get("page")),
            "everything": ",".join(map(str, binned.values_list("id", flat=True))),
            "days": bin.KEPT_FOR.days,
        }


def shelf_state(user: User, count: int) -> dict[str, Any]:
    """The newest videos that the user sees, and those on their way."""
    cards = _cards(access.visible_videos(user).filter(analysis__isnull=False))
    newest = list(cards.order_by("-created")[:count])
    return {**_activity(user), "page": newest, "videos": newest}


def _cards(videos: QuerySet[Video]) -> QuerySet[Video]:
    away = SourceFile.objects.filter(video=OuterRef("pk")).exclude(away="").values("away")[:1]
    return videos.select_related("analysis", "collection").defer("analysis__segments").annotate(absence=away)


def _activity(user: User) -> dict[str, Any]:
    videos = access.visible_videos(user)
    analysed = videos.filter(analysis__isnull=False)
    jobs = Job.objects.filter(video__in=access.managed_videos(user)).select_related("video").order_by("id")
    jobs = jobs.annotate(analysed=F("video__analysis"))
    waiting = jobs.filter(state=Job.State.QUEUED)
    shown = [
        *jobs.filter(state=Job.State.RUNNING),
        *waiting[:_WAITING_SHOWN],
        *jobs.filter(state=Job.State.FAILED).reverse()[:_FAILED_SHOWN],
    ]
    sample = videos.filter(is_sample=True, collection__in=access.own_collections(user)).first()
    return {
        "just_binned": bin.just_binned(user),
        "jobs": shown,
        "more_jobs": jobs.count() - len(shown),
        "under_way": any(job.state != Job.State.FAILED for job in shown),
        "sample": sample,
        "offer_removal": sample and not sample.sample_kept and analysed.filter(is_sample=False).exists(),
    }
