"""The pages on which a participant takes part, and what they enter there."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.views.decorators.http import require_POST

from accounts import push
from accounts.answers import accepted, over_socket, refusal
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest
from feedback.studies.forms import MarkForm, RoundForm
from feedback.studies.models import Participant, Study, StudyEntry
from feedback.studies.rounds import CONVERGED, ended_rounds, is_over
from feedback.studies.taking_part import Sitting, parts_in_order
from library.access import visible_videos
from library.playback import playable
from reelrank.errors import BadInput
from reelrank.spans import covering_row


def _progress(participant: Participant) -> dict[str, Any]:
    """The videos that they may still see, in their own order."""
    study, user = participant.study, participant.user
    sessions, seen = ended_rounds(study, user=user), set(visible_videos(user).values_list("id", flat=True))
    parts = [(part, sessions.get((user.pk, part.pk), [])) for part in parts_in_order(participant)]
    videos = [
        {"video": part.video, "round": len(rounds) + 1, "over": is_over(rounds)}
        for part, rounds in parts
        if part.video_id in seen
    ]
    return {"study": study, "videos": videos, "unshared": len(parts) - len(videos)}


class OwnStudiesPage(LivePage):
    template = "feedback/studies/own.html"
    regions = {"studies": "feedback/studies/own_list.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.TRAINING]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        own = user.participations.select_related("study").defer("study__ranker").order_by("-study__created")
        return {"studies": list(map(_progress, own))}


class SittingPage(LivePage):
    """It shows no score, so that a number sways no mark."""

    template = "feedback/studies/sitting.html"
    regions = {
        "screen": "feedback/studies/screen.html",
        "task": "feedback/studies/task.html",
        "list": "feedback/studies/list.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [Study(id=route["study_id"]).topic, push.video_topic(route["video_id"])]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        sitting = Sitting.of(user, **route)
        state = {"sitting": sitting, "study": sitting.study, "round": len(sitting.rounds) + 1}
        if sitting.halt:
            videos = _progress(sitting.study.participants.get(user=user))["videos"]
            left = [each["video"] for each in videos if not each["over"] and each["video"] != sitting.video]
            settled = sitting.rounds and sitting.rounds[-1]["ending"] == CONVERGED
            return state | {"next": left[0] if left and sitting.study.is_open else None, "settled": settled}
        analysis, arrays, listed = sitting.video.analysis, sitting.part.arrays, sitting.standing.listed
        spans = zip(arrays["spans_s"].tolist(), arrays["playback_s"].tolist(), strict=True)
        segments = [{"span": span, "playback": playback, "replays": []} for span, playback in spans]
        cards = [
            {
                "row": row,
                "start_s": segments[row]["span"][0],
                "length_s": segments[row]["span"][1] - segments[row]["span"][0],
                # Pictures belong to the current analysis, which may have other rows.
                "picture": covering_row(analysis.spans_s, *segments[row]["span"]),
                "mark": sitting.marks.get(row),
                "asked": row in listed.asked,
            }
            for row in listed.passing + listed.next_best
        ]
        return state | {
            "analysis": analysis,
            "playable": playable(analysis),
            "segments": segments,
            "cards": cards,
            "passing": len(listed.passing),
            "asked": len(listed.asked),
            "marked": sum(row in sitting.marks for row in listed.asked),
        }


def _entered(
    request: SignedInRequest, form: forms.Form, route: dict[str, UUID], enter: Callable[[Sitting], None]
) -> HttpResponse:
    with transaction.atomic():
        sitting = Sitting.of(request.user, **route)
        if not form.is_valid():
            return refusal(form)
        if StudyEntry.objects.filter(user=request.user, client_id=form.cleaned_data["client_id"]).exists():
            return accepted()
        if sitting.halt:
            return refusal(sitting.halt)
        try:
            enter(sitting)
        except BadInput as error:
            return refusal(str(error))
    return accepted()


@over_socket
@require_POST
def mark(request: SignedInRequest, **route: UUID) -> HttpResponse:
    form = MarkForm(request.POST)
    return _entered(request, form, route, lambda sitting: sitting.mark(**form.cleaned_data))


@over_socket
@require_POST
def submit(request: SignedInRequest, content: bool, **route: UUID) -> HttpResponse:
    form = RoundForm(request.POST)

    def enter(sitting: Sitting) -> None:
        sitting.submit(form.cleaned_data["client_id"], form.cleaned_data["round"], content)

    return _entered(request, form, route, enter)
