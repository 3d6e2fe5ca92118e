"""The profile page."""

from typing import Any

from django.http import QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from feedback.profile import profile_of
from feedback.profiles import charts
from library.access import visible_videos
from ranking.live_model import live_model

_ROUNDS_SHOWN = 20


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
