"""What a viewer enters. Each appends one row to a profile's log."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError

from feedback.entering import Columns, appends
from feedback.forms import MarkForm, RallyForm, SettingsForm, UndoForm
from feedback.lists import listing
from feedback.models import Entry, Profile
from feedback.replay import history_in
from feedback.sessions import Place
from library.access import is_analysed
from library.forms import EnteredForm
from ranking.live_model import live_model
from ranking.snapshot import snapshot


@appends(Entry.Kind.MARK, MarkForm)
def mark(profile: Profile, satisfying: bool | None, **rally: Any) -> Columns:
    return {**_rally(profile, **rally), "value": {"satisfying": satisfying}}


@appends(Entry.Kind.PLAY, RallyForm)
def play(profile: Profile, **rally: Any) -> Columns:
    return _rally(profile, **rally)


def _rally(profile: Profile, place: Place, video: UUID | None, **span: float) -> Columns:
    if place.video_id:
        return {"video_id": place.video_id, **span}
    if not (video and is_analysed(profile.user, video)):
        raise ValidationError("Name the rally's video, which must be analysed.")
    return {"video_id": video, **span}


@appends(Entry.Kind.ROUND, EnteredForm)
def end_round(profile: Profile, place: Place) -> Columns:
    """The list is kept with the round, so that RA stays what the viewer saw under any later model."""
    ranked = listing(profile, place)

    def stored(index: int) -> list[Any]:
        video, own = ranked.rallies.locate(index)
        span_s = video.spans_s[video.kept[own]].tolist()
        return span_s if place.video_id else [str(video.analysis.video_id), *span_s]

    shown, rest = ranked.of_round()
    value = {
        "passing": list(map(stored, shown)),
        "next_best": list(map(stored, rest)),
        "satisfied": ranked.history.satisfied_by_video(map(ranked.rallies.locate, shown)),
    }
    return {"video_id": place.video_id, "value": value}


@appends(Entry.Kind.SESSION, EnteredForm)
def begin_session(profile: Profile, place: Place) -> Columns:
    return {"video_id": place.video_id}


@appends(Entry.Kind.SETTINGS, SettingsForm)
def change_settings(profile: Profile, place: Place | None = None, **settings: Any) -> Columns:
    settings["video"] = str(place.video_id) if place and place.video_id else None
    return {"value": {name: value for name, value in settings.items() if value is not None}}


@appends(Entry.Kind.UNDO, UndoForm)
def undo(profile: Profile, undoes: UUID) -> Columns:
    """Of any entry. A round takes its marks and plays with it."""
    rounds = history_in(profile, snapshot(live_model())).rounds
    return _undoing(profile, undoes, *next((each.entries for each in rounds if each.id == undoes), ()))


@appends(Entry.Kind.UNDO, UndoForm)
def step_back(profile: Profile, place: Place, undoes: UUID) -> Columns:
    """Of one entry alone, so a round's marks are open again. The page names it, since it may arrive late."""
    return _undoing(profile, undoes)


def _undoing(profile: Profile, named: UUID, *others: UUID) -> Columns:
    if not profile.entries.filter(client_id=named).exists():
        raise ValidationError("This profile has no such entry to undo.")
    return {"value": {"undoes": list(map(str, (named, *others)))}}
