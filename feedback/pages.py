"""The match page."""

from typing import Any

from django.http import QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from feedback.ranked import list_state
from library import observations
from library.access import video_to_see
from library.player import left_out_state, mode_state, player_state


class MatchPage(LivePage):
    template = "feedback/match.html"
    regions = {
        "screen": "library/parts/screen.html",
        "heading": "feedback/parts/heading.html",
        "timeline": "feedback/parts/timeline.html",
        "left_out": "library/parts/left_out.html",
        "list": "feedback/parts/list.html",
        "standing": "feedback/parts/standing.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.video_topic(route["video_id"])]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        state = player_state(user, video_to_see(user, route["video_id"]))
        if not (analysis := state["analysis"]):
            return state
        return {
            **state,
            **mode_state(analysis),
            **left_out_state(analysis),
            **list_state(user, analysis),
            "window_s": observations.WINDOW_S,
        }
