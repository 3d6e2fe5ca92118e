"""The match page and the profile."""

from typing import Any

from django.http import QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from feedback import charts
from feedback.profile import profile_of
from feedback.ranked import list_state
from library import observations
from library.access import video_to_see, visible_videos
from library.player import left_out_state, mode_state, player_state
from ranking.live_model import live_model

_ROUNDS_SHOWN = 20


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


class ProfilePage(LivePage):
    template = "feedback/profile.html"
    regions = {"profile": "feedback/parts/profile.html", "figures": "feedback/parts/figures.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        model = live_model()
        profile = profile_of(user, model)
        latest = list(enumerate(profile.rounds, 1))[: -_ROUNDS_SHOWN - 1 : -1]
        videos = visible_videos(user).in_bulk({each.video_id for _, each in latest})
        figures = {"weights": charts.weights_chart(profile.taste.weights)}
        if profile.rounds:
            figures["path"] = charts.path_chart(profile.rounds)
        return {
            "model": model,
            "taste": profile.taste,
            "round_count": len(profile.rounds),
            "rounds": [(number, each, videos.get(each.video_id)) for number, each in latest],
            "figures": figures,
        }
