"""Making, listing, updating and revoking links."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest
from feedback.sessions import rally_url
from reels import making, outputs
from reels.access import own_reel
from reels.contents import Contents
from reels.formats import FILM
from reels.forms import RallyForm, ShareForm
from reels.models import Clip, Reel, Share
from reels.shares import links
from reels.views import action, valid

_PER_PAGE = 30


class SharePage(LivePage):
    template = "reels/shares/share.html"
    regions = {
        "offer": "reels/shares/offer.html",
        "links": "reels/shares/list.html",
        "film": "reels/parts/film.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [Reel(id=route["reel_id"]).topic, *outputs.topics(route["reel_id"]), push.LIBRARY]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        reel = own_reel(user, route["reel_id"])
        contents = Contents(user, reel.clips)
        digest = outputs.digest_of(outputs.recipe(reel, contents, FILM))
        return _links_state(user, links.with_files(reel.shares.all()), query) | {
            "reel": reel,
            "contents": contents,
            "length_s": round(contents.length_s),
            "cover": _cover(user, contents.clips[0]) if contents.clips else None,
            "digest": digest,
            "hindrance": links.hindrance(contents),
            "form": ShareForm(initial={"title": reel.title}),
            "film": outputs.offers(reel, contents)[FILM],
        }


class LinksPage(LivePage):
    template = "reels/shares/links.html"
    regions = {"links": "reels/shares/list.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [links.TOPIC, push.LIBRARY]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        return _links_state(user, links.listed_for(user), query)


def _cover(user: User, clip: Clip) -> dict[str, str]:
    rally = Contents(user, [clip]).rallies.get(clip.key)  # unless its video has just gone
    return {"picture": rally.picture if rally else "", "url": rally_url(UUID(clip.video), clip.start_s)}


def _links_state(user: User, shares: QuerySet[Share], query: QueryDict) -> dict[str, Any]:
    page = Paginator(links.standing_first(shares), _PER_PAGE).get_page(query.get("page"))
    return {"page": page, "rows": links.described(user, list(page)), "address": settings.PUBLIC_URL}


@action
def share_rally(request: SignedInRequest) -> HttpResponse:
    """Its file is wanted next, for a link or to send, so it is begun at once."""
    form = valid(RallyForm, request)
    data = form.cleaned_data
    reel = making.make_of_rally(request.user, data["client_id"], data["video"], form.span, listed=False)
    outputs.ask_for(reel, Contents(request.user, reel.clips), FILM)
    return redirect("share_reel", reel.id)


@action
def create(request: SignedInRequest, reel: Reel) -> None:
    data = valid(ShareForm, request).cleaned_data
    links.create(reel, data["client_id"], data["title"], data["days"])


@action
def update(request: SignedInRequest, share_id: UUID) -> None:
    links.update(get_object_or_404(Share, pk=share_id, reel__owner=request.user))


@action
def revoke(request: SignedInRequest, share_id: UUID) -> None:
    links.end(get_object_or_404(links.listed_for(request.user), pk=share_id), Share.Ending.REVOKED)
