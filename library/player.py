"""What the pages with a player show of a video, whatever else they do."""

from typing import Any

from accounts.models import User
from library import edits
from library.access import manages
from library.models import Analysis, Video
from library.playback import playable
from library.stretches import BY_HAND, holders
from reelrank.errors import BadInput

_REASONS = {
    "warm-up": "Warm-up",
    "recap": "Recap of other play",
    "interlude": "Interlude: adverts or studio",
    BY_HAND: "Left out by hand",
}
_MODES = {
    Video.Mode.BROADCAST: ("Broadcast", "Cuts between the court, close-ups and replays."),
    Video.Mode.FIXED: ("Fixed camera", "One view of the court, as from a phone at the fence."),
    Video.Mode.GENERAL: ("General", "Not a racquet match. Its moments are ranked."),
}


class NotAnalysed(BadInput):
    def __init__(self) -> None:
        super().__init__("This video is not analysed yet.")


def analysis_of(video: Video) -> Analysis | None:
    return getattr(video, "analysis", None)


def analysed(video: Video) -> Analysis:
    """For what cannot be done without one."""
    if not (analysis := analysis_of(video)):
        raise NotAnalysed
    return analysis


def player_state(user: User, video: Video) -> dict[str, Any]:
    analysis = analysis_of(video)
    return {
        "video": video,
        "analysis": analysis,
        "job": video.jobs.order_by("-id").first(),
        "playable": bool(analysis and playable(analysis)),
        "manages": manages(user, video.collection),
    }


def mode_state(analysis: Analysis) -> dict[str, Any]:
    return {
        "mode_name": _MODES[Video.Mode(analysis.mode)][0],
        "modes": [(mode.value, *words) for mode, words in _MODES.items()],
    }


def left_out_state(analysis: Analysis) -> dict[str, Any]:
    held_by = holders(analysis.spans_s, analysis.stretches).tolist()
    stretches = [
        {**stretch._asdict(), "label": _REASONS[stretch.reason], "rallies": held_by.count(index)}
        for index, stretch in enumerate(analysis.stretches)
    ]
    return {
        "stretches": stretches,
        "stretches_with_play": [stretch for stretch in stretches if stretch["rallies"]],
        "last_edit": next(reversed(edits.standing(analysis)), None),
    }
