"""A viewer's profile, the list of their profiles, and an admin's view of anyone's."""

from typing import Any

from django.http import QueryDict
from django.shortcuts import get_object_or_404

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import require_admin
from feedback.log import active_profile
from feedback.models import Profile
from feedback.profiles import charts
from feedback.profiles.keeping import visible_profiles
from feedback.profiles.portrait import Portrait, portraits_of
from feedback.replay import history_of
from library.access import visible_videos
from ranking.blind import unfinished_ids
from ranking.live_model import live_model

_ROUNDS_SHOWN = 5
_MEANINGS = {
    "visual": "motion, and changes of direction",
    "audio": "a loud crowd, an excited voice",
    "temporal": "long rallies, long reactions",
    "scene": "what the picture shows",
}


class ProfilePage(LivePage):
    template = "feedback/profiles/profile.html"
    regions = {"profile": "feedback/profiles/portrait.html", "figures": "feedback/profiles/figures.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        return {**_profile_state(user, active_profile(user)), "own": True}


class AdminsProfilePage(ProfilePage):
    """Read-only."""

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.user_topic(route["user_id"])]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        profiles = visible_profiles(user).filter(user=route["user_id"])
        return _profile_state(user, get_object_or_404(profiles, pk=route["profile_id"]))


class ProfilesPage(LivePage):
    template = "feedback/profiles/profiles.html"
    regions = {"profiles": "feedback/profiles/list.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        in_use, portraits = active_profile(user), portraits_of(user.profiles.all())
        return {
            "in_use": in_use,
            "kept": [each for each in portraits if not each.profile.removed],
            "removed": [each for each in portraits if each.profile.removed],
        }


def _profile_state(user: User, profile: Profile) -> dict[str, Any]:
    model = live_model()
    history = history_of(profile, model)
    portrait = Portrait(profile, history)
    hidden = unfinished_ids(user)
    rounds = [(at, each) for at, each in enumerate(history.rounds, 1) if each.place.video_id not in hidden]
    latest = rounds[: -_ROUNDS_SHOWN - 1 : -1]
    videos = visible_videos(user).in_bulk({each.place.video_id for _, each in latest} - {None})
    return {
        "model": model,
        "profile": profile,
        "portrait": portrait,
        "history": history,
        "meanings": {name: _MEANINGS[name] for name in portrait.weights},
        "settings": history.settings,
        "rounds": [(number, each, videos.get(each.place.video_id)) for number, each in latest],
        "figures": charts.of_one(portrait),
    }
