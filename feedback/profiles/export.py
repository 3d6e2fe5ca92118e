"""A profile as files: all of it as JSON, and its marks as a table."""

import csv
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
from feedback.models import Profile
from feedback.profiles.keeping import visible_profiles
from feedback.replay import history_in, history_of
from feedback.sessions import PastRound
from library.access import visible_videos
from ranking.live_model import live_model
from ranking.snapshot import Rally, Snapshot, snapshot

FORMAT = 1
_COLUMNS = ("video", "title", "start_s", "end_s", "satisfying")


@require_safe
@never_cache
def whole(request: SignedInRequest, profile_id: UUID) -> HttpResponse:
    profile, model = get_object_or_404(visible_profiles(request.user), pk=profile_id), live_model()
    history, library = history_of(profile, model), snapshot(model)
    by_all_marks = history.told_everything()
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
        "rounds": [_round(each, library) for each in history.rounds],
        "log": [_line(each) for each in log.lines_after(profile.pk, 0)],
    }
    return _download(JsonResponse(content, json_dumps_params={"indent": 1}), profile, ".json")


@require_safe
@never_cache
def marks(request: SignedInRequest, profile_id: UUID) -> HttpResponse:
    profile, library = (
        get_object_or_404(visible_profiles(request.user), pk=profile_id),
        snapshot(live_model()),
    )
    response = HttpResponse(
        "\N{BYTE ORDER MARK}", content_type="text/csv; charset=utf-8"
    )  # which Excel needs
    table = csv.DictWriter(response, _COLUMNS)
    table.writeheader()
    for mark in _marks(request.user, history_in(profile, library), library):
        table.writerow({**mark, "title": _as_text(mark["title"] or "")})
    return _download(response, profile, "-marks.csv")


def _marks(reader: User, history: History, library: Snapshot) -> list[dict[str, Any]]:
    """A video that the reader may no longer see has no title."""
    titles = dict(visible_videos(reader).values_list("id", "title"))
    return [
        {**span, "title": titles.get(rally[0]), "satisfying": history.marks[rally].satisfying}
        for rally, span in _spans(history.marks, library).items()
    ]


def _round(past: PastRound, library: Snapshot) -> dict[str, Any]:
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
            for rally, span in _spans(past.listed, library).items()
        ],
    }


def _spans(rallies: Iterable[Rally], library: Snapshot) -> dict[Rally, dict[str, Any]]:
    spans = {}
    for video_id, row in rallies:
        if (video := library.video(video_id)) and row < len(
            video.spans_s
        ):  # it may have been analysed again just now
            start_s, end_s = video.spans_s[row].round(3).tolist()
            spans[video_id, row] = {"video": video_id, "start_s": start_s, "end_s": end_s}
    return spans


def _line(line: log.Line) -> dict[str, Any]:
    return {
        "id": line.client_id,
        "video": line.video_id,
        **{name: getattr(line, name) for name in ("created", "kind", "scope", "start_s", "end_s", "value")},
    }


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _download(response: HttpResponse, profile: Profile, ending: str) -> HttpResponse:
    name = slugify(f"reelrank {profile.user.username} {profile.name}", allow_unicode=True) + ending
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
