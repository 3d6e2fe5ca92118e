"""A profile's sessions and their rounds, less what lies on videos that its user may not see or is scoring."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator

from feedback.history import History
from feedback.models import Profile
from feedback.replay import history_of
from feedback.sessions import LIBRARY, TEST, Mark, Session, rally_url
from library.access import visible_videos
from ranking.blind import unfinished
from ranking.live_model import live_model
from ranking.snapshot import Rally, Snapshot, snapshot

_PAGE_SIZE = 10
_TITLES = {LIBRARY: "The whole library", TEST: "Taste test"}


def sessions_state(profile: Profile, page_number: str | None, opened: str | None) -> dict[str, Any]:
    """`opened` is the key of the one round whose rallies are shown."""
    library = snapshot(live_model())
    history = history_of(profile, library.model)
    videos = visible_videos(profile.user).exclude(pk__in=unfinished(profile.user))
    titles = dict(videos.values_list("id", "title"))
    shown = [
        each
        for each in history.sessions
        if each.used and (each.place in _TITLES or each.place.video_id in titles)
    ]
    shown.sort(key=lambda each: (each.used, each.number), reverse=True)
    page = Paginator(shown, _PAGE_SIZE).get_page(page_number)

    def described(session: Session) -> dict[str, Any]:
        place = session.place
        key = f"{place.video_id or place.scope}-{session.number}"
        rounds = _rounds(session, history)
        for each in rounds:
            each["key"] = f"{key}-{each['number']}"
            if each["key"] == opened:
                each |= {"shown": True, "rallies": _rallies(each["listed"], each["said"], library, titles)}
        return {
            "session": session,
            "key": key,
            "title": titles[place.video_id] if place.video_id else _TITLES[place],
            "is_test": place == TEST,
            "is_open": history.session(place).number == session.number,
            "rounds": rounds[::-1],
        }

    return {"profile": profile, "page": page, "sessions": list(map(described, page))}


def _rounds(session: Session, history: History) -> list[dict[str, Any]]:
    rounds: list[dict[str, Any]] = [
        {"number": each.number, "past": each, "listed": each.listed, "said": each.marks}
        for each in session.rounds
    ]
    if said := history.open_marks(session):
        rounds.append({"number": len(rounds) + 1, "listed": (), "said": said, "marks": len(said)})
    return [{**each, "shown": False} for each in rounds]


def _rallies(
    listed: tuple[Rally, ...], marks: Mapping[Rally, Mark], library: Snapshot, titles: Mapping[UUID, str]
) -> list[dict[str, Any]]:
    """The round's list, and then what was marked outside it."""
    places = dict(zip(listed, range(1, len(listed) + 1), strict=True))
    return [
        {
            "video_id": video_id,
            "row": row,
            "place": places.get((video_id, row)),
            "mark": marks.get((video_id, row)),
            "title": titles[video_id],
            "url": rally_url(video_id, float(video.spans_s[row, 0])),
            "picture": f"{video.analysis.pictures_url}{row}.jpg",
            "start_s": video.spans_s[row, 0],
        }
        for video_id, row in {**places, **marks}
        if video_id in titles and (video := library.video(video_id)) and row < len(video.spans_s)
    ]
