"""The pages on which a viewer marks rallies, and the list of their sessions."""

from collections.abc import Iterable
from typing import Any

from django.http import QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from feedback.cards import list_state
from feedback.lists import listing
from feedback.log import active_profile
from feedback.match import match_state
from feedback.session_list import sessions_state
from feedback.sessions import LIBRARY, TEST, on_match
from library import observations
from library.access import is_analysed, video_to_see
from library.player import analysis_of, left_out_state, mode_state, player_state
from library.views.shelf import shelf_state
from ranking.blind import Unfinished
from ranking.desk.progress import blind_state
from ranking.desk.sittings import waiting_ids
from ranking.scenes import scene_note

_LATEST_SHOWN = 4
_LIST = {
    "list_head": "feedback/parts/list_head.html",
    "round": "feedback/parts/round.html",
    "standing": "feedback/parts/standing.html",
}
# Apart from `standing`, so that it does not travel with every mark.
_SIGHT = {"sight": "feedback/parts/sight.html"}


class MatchPage(LivePage):
    template = "feedback/match.html"
    regions = {
        "blind": "feedback/parts/blind.html",
        "screen": "library/parts/screen.html",
        "heading": "feedback/parts/heading.html",
        "timeline": "feedback/parts/timeline.html",
        "left_out": "library/parts/left_out.html",
        "no_rallies": "feedback/parts/no_rallies.html",
        **_LIST,
    }
    personal = ("blind", *_LIST)

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.video_topic(route["video_id"])]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        video = video_to_see(user, route["video_id"])
        state = player_state(user, video) | {"entries_url": on_match(video.id).entries_url}
        if not (analysis := analysis_of(video)):
            return state
        try:
            state |= match_state(user, video.id) | {"window_s": observations.WINDOW_S}
        except Unfinished:
            return blind_state(user, video)
        return state | mode_state(analysis) | left_out_state(analysis) | {"scene_note": scene_note(analysis)}

    @classmethod
    def personal_state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        try:
            return match_state(user, route["video_id"]) if is_analysed(user, route["video_id"]) else {}
        except Unfinished:
            return blind_state(user, video_to_see(user, route["video_id"]))

    @classmethod
    def draw(cls, user: User, state: dict[str, Any], names: Iterable[str] = ()) -> dict[str, str]:
        """For a rater at work no other region is drawn, so none can give a score away."""
        return super().draw(user, state, ["blind"] if "blind" in state else names)


class _AcrossTheLibrary(LivePage):
    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.LIBRARY]


class HomePage(_AcrossTheLibrary):
    template = "feedback/home.html"
    regions = {
        "intro": "feedback/parts/home_intro.html",
        "waiting": "feedback/parts/waiting.html",
        "offer": "library/parts/sample_offer.html",
        "activity": "library/parts/activity.html",
        "latest": "feedback/parts/latest.html",
        "no_rallies": "feedback/parts/all_watched.html",
        **_LIST,
        **_SIGHT,
    }
    personal = ("waiting", "no_rallies", *_LIST, *_SIGHT)
    working = ("activity", "latest")

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        return cls.personal_state(user, query) | cls.working_state(user, query)

    @classmethod
    def working_state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        return shelf_state(user, _LATEST_SHOWN)

    @classmethod
    def personal_state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        ranked = listing(active_profile(user), LIBRARY)
        return list_state(ranked) | {
            "unwatched": bool(ranked.passing or ranked.next_best),
            "waiting": waiting_ids(user),
            "newcomer": not ranked.history.marks,
        }


class TasteTestPage(_AcrossTheLibrary):
    template = "feedback/taste_test.html"
    regions = {
        "intro": "feedback/parts/test_intro.html",
        "list_head": "feedback/parts/test_head.html",
        "round": "feedback/parts/test_foot.html",
        "standing": _LIST["standing"],
        **_SIGHT,
    }

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        state = list_state(listing(active_profile(user), TEST))
        cards = state["standing"]["cards"]
        return state | {"listable": bool(cards), "answered": sum(card["mark"] is not None for card in cards)}


class SessionsPage(LivePage):
    template = "feedback/sessions.html"
    regions = {"sessions": "feedback/parts/sessions.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        return sessions_state(active_profile(user), query.get("page"), query.get("round"))
