"""The list of a user's reels, the page that makes one, and the page of one."""

import uuid
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest
from feedback.browse.filters import Matching
from library.shelf.filters import VideoFilter
from reelrank.reels.fitting import fits
from reelrank.timecode import timecode
from reels import choosing, making, outputs
from reels.access import own_reel, own_reels, usable_videos
from reels.contents import Contents
from reels.formats import FILM
from reels.forms import ALL, NewForm, OptionsForm
from reels.models import Reel
from reels.uploads import SLOTS

_PER_PAGE = 24
_MATCHES_OFFERED = 60
_SUGGESTED = 6
_RECENT = 8
_LENGTHS = [
    ("1:00", "1 min"),
    ("3:00", "3 min"),
    ("5:00", "5 min"),
    ("10:00", "10 min"),
    (ALL, "All the play"),
]
_CHOICES = {"lengths": _LENGTHS, "orders": Reel.Order.choices}


@require_safe
@never_cache
def reels(request: SignedInRequest) -> HttpResponse:
    page = Paginator(own_reels(request.user).filter(listed=True), _PER_PAGE).get_page(request.GET.get("page"))
    videos = Contents(request.user, [clip for reel in page for clip in reel.clips]).videos
    held = {reel: [clip for clip in reel.clips if clip.video in videos] for reel in page}
    covers = Contents(request.user, [clips[0] for clips in held.values() if clips]).rallies
    tiles = [
        {
            "reel": reel,
            "clips": len(clips),
            "length_s": round(sum(clip.length_s for clip in clips)),
            "cover": covers.get(clips[0].key) if clips else None,
        }
        for reel, clips in held.items()
    ]
    return render(request, "reels/reels.html", {"page": page, "tiles": tiles})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def new(request: SignedInRequest) -> HttpResponse:
    """The address holds the filter."""
    query, length = QueryDict(mutable=True), request.GET.get("length")
    for key, values in request.GET.lists():
        if any(values) and key not in ("page", "sort", "length"):
            query.setlist(key, values)
    form = NewForm(request.POST) if request.method == "POST" else NewForm()
    context: dict[str, Any] = _CHOICES | {"form": form, "client_id": uuid.uuid4(), "query": query.urlencode()}
    found = None
    try:
        found = choosing.found_by(request.user, query.urlencode())
        if form.is_valid():
            return _made(request, form, found, query.urlencode())
    except ValidationError as error:
        context["causes"] = error.messages
    if found:
        context |= {
            "found": found,
            "matches": len(choosing.video_ids(found)),
            "play_s": choosing.play_s(found),
            "players": found.players(),
            "length": request.POST.get("length") or length or timecode(choosing.usual_length_s(found)),
        }
    context |= _matches_state(request.user, query)
    return render(request, "reels/new.html", context, status=400 if form.is_bound else 200)


def _made(request: SignedInRequest, form: NewForm, found: Matching, query: str) -> HttpResponse:
    data, length_s = form.cleaned_data, form.length_s(choosing.usual_length_s(found))
    asked = request.user, data["client_id"], query, length_s, data["order"], data["title"]
    if "for_players" not in request.POST:
        return redirect(making.make_of(found, *asked))
    made, without = making.make_for_players(*asked)
    note = f" {', '.join(without)} lost every rally here, and so got none." if without else ""
    messages.info(request, f"Made {len(made)} reel{'s' * (len(made) != 1)}.{note}")
    return redirect("reels")


def _matches_state(user: User, query: QueryDict) -> dict[str, Any]:
    """The latest matches and those that are ticked. The rest of the filter travels with a change."""
    ticked = VideoFilter(user, query).videos if "video" in query else None
    usable = usable_videos(user).order_by("-created")
    chosen = list(usable.filter(pk__in=ticked)) if ticked is not None else []
    others = [video for video in usable[:_MATCHES_OFFERED] if video not in chosen]
    rest = [(key, value) for key, values in query.lists() for value in values if key != "video"]
    return {"videos": chosen + others, "chosen": chosen, "rest": rest}


class ReelPage(LivePage):
    template = "reels/reel.html"
    regions = {name: f"reels/parts/{name}.html" for name in ("head", "clips", "options", "film", "downloads")}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [Reel(id=route["reel_id"]).topic, *outputs.topics(route["reel_id"]), push.LIBRARY, push.MODEL]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        reel = own_reel(user, route["reel_id"])
        contents = Contents(user, reel.clips)
        offers = outputs.offers(reel, contents)
        return _CHOICES | {
            "reel": reel,
            "contents": contents,
            "length_s": round(contents.length_s),
            "length": timecode(reel.target_s) if reel.target_s else ALL,
            "missed": reel.target_s and not fits(contents.length_s, reel.target_s),
            "withheld": len(contents.entered) - len(contents.clips),
            "may_undo": reel.steps.filter(before__isnull=False).exists(),
            "options": OptionsForm(initial=reel.options),
            "slots": [(name, slot, reel.uploads.get(name)) for name, slot in SLOTS.items()],
            "film": offers.pop(FILM),
            "offers": list(offers.values()),
        }


@require_safe
@never_cache
def suggestions(request: SignedInRequest, reel_id: uuid.UUID) -> HttpResponse:
    """Apart from the page's regions, since it ranks the library and they are redrawn as a file renders."""
    reel = own_reel(request.user, reel_id)
    try:
        clips = choosing.next_best(choosing.found_by(request.user, reel.query), reel.clips, _SUGGESTED)
    except ValidationError:
        clips = []
    cards = [card for card in Contents(request.user, clips).cards if "video" in card]
    return JsonResponse({"cards": cards})


@require_safe
@never_cache
def recent(request: SignedInRequest) -> HttpResponse:
    """For "Add to a reel" beside a player."""
    latest = own_reels(request.user).filter(listed=True).defer("rows")[:_RECENT]
    return render(request, "reels/parts/recent.html", {"reels": latest})
