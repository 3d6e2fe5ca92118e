"""What the pages with a player show of a video, whatever else they do."""

from typing import Any

from accounts.models import User
from library.access import manages
from library.models import Analysis, Video
from library.playback import playable


def analysis_of(video: Video) -> Analysis | None:
    return getattr(video, "analysis", None)


def player_state(user: User, video: Video) -> dict[str, Any]:
    analysis = analysis_of(video)
    return {
        "video": video,
        "analysis": analysis,
        "job": video.jobs.order_by("-id").first(),
        "playable": bool(analysis and playable(analysis)),
        "manages": manages(user, video.collection),
    }
