"""A profile as files: all of it as JSON, and its marks as a table."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.roles import SignedInRequest
from feedback import log
from feedback.history import History
from feedback.lines import videos_of
from feedback.models import Profile
from feedback.profiles.keeping import visible_profiles
from feedback.replay import history_in, history_of
from feedback.sessions import PastRound
from library.access import visible_videos
from ranking.blind import unfinished_ids
from ranking.live_model import live_model
from ranking.sheets.writing import Table, as_csv
from ranking.snapshot import Rally, Snapshot, snapshot

FORMAT = 1
_COLUMNS = ("video", "title", "start_s", "end_s", "satisfying")


@require_safe
@never_cache
def whole(request: SignedInRequest, profile_id: UUID) -> HttpResponse:
    profile, model = get_object_or_404(visible_profiles(request.user), pk=profile_id), live_model()
    history, library = history_of(profile, model), snapshot(model)
    by_all_marks, hidden = history.told_everything(), unfinished_ids(request.user)
    content = {
        "format": FORMAT,
        "user": profile.user.username,
        "name": profile.name,
        "exported": timezone.now(),
        "settings": history.settings._asdict(),
        "weights": history.taste.weights,
        "agreement": by_all_marks.agreement,
        "likings": [{**asdict(each), "verdict": each.verdict} for each in by_all_marks.likings],
        "marks": _marks(request.user, history, library),
        "rounds": [
            round_of(each, library, hidden) for each in history.rounds if each.place.video_id not in hidden
        ],
        "log": [
            _line(each, hidden) for each in log.lines_after(profile.pk, 0) if each.video_id not in hidden
        ],
    }
    return _download(JsonResponse(content, json_dumps_params={"indent": 1}), profile, ".json")


@require_safe
@never_cache
def marks(request: SignedInRequest, profile_id: UUID) -> HttpResponse:
    profile, library = (
        get_object_or_404(visible_profiles(request.user), pk=profile_id),
        snapshot(live_model()),
    )
    found = _marks(request.user, history_in(profile, library), library)
    table = Table("Marks", _COLUMNS, [[mark[name] for name in _COLUMNS] for mark in found])
    response = HttpResponse(as_csv(table), content_type="text/csv; charset=utf-8")
    return _download(response, profile, "-marks.csv")


def _marks(reader: User, history: History, library: Snapshot) -> list[dict[str, Any]]:
    """A video that the reader may no longer see has no title. One that they are scoring is left out."""
    titles = dict(visible_videos(reader).values_list("id", "title"))
    return [
        {**span, "title": titles.get(rally[0]), "satisfying": history.marks[rally].satisfying}
        for rally, span in spans_of(history.marks, library, unfinished_ids(reader)).items()
    ]


def round_of(past: PastRound, library: Snapshot, hidden: frozenset[UUID]) -> dict[str, Any]:
    return {
        "scope": past.place.scope,
        "video": past.place.video_id,
        **{
            name: getattr(past, name)
            for name in ("session", "number", "ended", "shown", "satisfied", "ra", "converged", "weights")
        },
        **{name: getattr(past.settings, name) for name in ("m", "conf", "thres")},
        "list": [
            {**span, "satisfying": past.marks[rally].satisfying if rally in past.marks else None}
            for rally, span in spans_of(past.listed, library, hidden).items()
        ],
    }


def spans_of(
    rallies: Iterable[Rally], library: Snapshot, hidden: frozenset[UUID]
) -> dict[Rally, dict[str, Any]]:
    spans = {}
    for video_id, row in (rally for rally in rallies if rally[0] not in hidden):
        if (video := library.video(video_id)) and row < len(
            video.spans_s
        ):  # it may have been analysed again just now
            start_s, end_s = video.spans_s[row].round(3).tolist()
            spans[video_id, row] = {"video": video_id, "start_s": start_s, "end_s": end_s}
    return spans


def _line(line: log.Line, hidden: frozenset[UUID]) -> dict[str, Any]:
    value = line.value
    if names := {str(each) for each in videos_of(line) & hidden}:  # a round across the library
        lists = {
            key: [each for each in value[key] if each[0] not in names] for key in ("passing", "next_best")
        }
        satisfied = {name: count for name, count in value.get("satisfied", {}).items() if name not in names}
        value = lists | {"satisfied": satisfied}
    return {
        "id": line.client_id,
        "video": line.video_id,
        **{name: getattr(line, name) for name in ("created", "kind", "scope", "start_s", "end_s")},
        "value": value,
    }


def _download(response: HttpResponse, profile: Profile, ending: str) -> HttpResponse:
    name = slugify(f"reelrank {profile.user.username} {profile.name}", allow_unicode=True) + ending
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
