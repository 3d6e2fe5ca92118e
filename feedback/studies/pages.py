"""The pages on which an admin makes, follows, closes and deletes studies."""

import shlex
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts import push
from accounts.answers import accepted, refusal
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest, require_admin
from feedback.accuracy.results import results_state
from feedback.accuracy.tables import METHOD_NAMES
from feedback.studies import freezing
from feedback.studies.forms import StudyForm
from feedback.studies.models import Study
from feedback.studies.rounds import ended_rounds, is_over, real_figures
from feedback.studies.taking_part import barrier, evidence_of
from library.jobs import queue
from library.models import Job
from reelrank.errors import BadInput
from reelrank.experiments.figures import averaged


class StudiesPage(LivePage):
    template = "feedback/studies/studies.html"
    regions = {"studies": "feedback/studies/all.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.TRAINING]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        counts = {"videos": Count("parts", distinct=True), "people": Count("participants", distinct=True)}
        studies = Study.objects.defer("ranker").annotate(**counts).order_by("-created")
        return {"page": Paginator(studies, 20).get_page(query.get("page"))}


class StudyPage(LivePage):
    template = "feedback/accuracy/accuracy.html"
    regions = {
        "head": "feedback/studies/head.html",
        "results": "feedback/accuracy/results.html",
        "figures": "feedback/profiles/figures.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        study = Study(id=route["study_id"])
        return [push.TRAINING, study.topic, study.rounds_topic]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        study = _study(user, route["study_id"])
        parts = list(study.parts.select_related("video").defer("data", "tested"))
        tests, sessions = [part for part in parts if not part.trains], ended_rounds(study)
        people = []
        for each in study.participants.select_related("user"):
            own = [sessions.get((each.user_id, part.pk), []) for part in tests]
            over = [rounds for rounds in own if is_over(rounds)]
            left = [part.video for part, rounds in zip(tests, own, strict=True) if not is_over(rounds)]
            first, last = (averaged(rounds[at]["figures"] for rounds in over).get("ra") for at in (0, -1))
            cause = "" if study.closed else barrier(each.user, left)
            counts = {"finished": len(over), "rounds": sum(map(len, own))}
            people.append({"user": each.user, **counts, "ras": (first, last), "barrier": cause})
        evidence = evidence_of(study.pk) if study.report else None
        return results_state(user, query, evidence, real_figures(study, sessions)) | {
            "study": study,
            "parts": parts,
            "tests": len(tests),
            "people": people,
            "method": METHOD_NAMES[study.method],
            "command": f"reelrank study {'-- ' * study.name.startswith('-')}{shlex.quote(study.name)}",
            "job": None if study.report else Job.objects.filter(kind="study").order_by("-id").first(),
        }


def _study(user: User, study_id: UUID) -> Study:
    require_admin(user)
    return get_object_or_404(Study.objects.defer("ranker"), pk=study_id)


def new(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    if (form := StudyForm(request.POST or None)).is_valid():
        chosen = {name: value for name, value in form.cleaned_data.items() if name != "preset"}
        try:
            return redirect(freezing.create(request.user, **chosen))
        except BadInput as error:
            form.add_error(None, str(error))
    return render(request, "feedback/studies/new.html", {"form": form})


@require_POST
@transaction.atomic
def close(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    study = _study(request.user, study_id)
    Study.objects.filter(pk=study.pk, closed=None).update(closed=timezone.now())
    push.notify(push.TRAINING, study.topic)
    return accepted()


@require_POST
@transaction.atomic
def retry(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    Study.objects.filter(pk=_study(request.user, study_id).pk).update(error="")
    queue.add("study")
    return accepted()


@require_POST
@transaction.atomic
def delete(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    if (study := _study(request.user, study_id)).is_open:
        return refusal("Close the study first.")
    study.delete()
    return accepted()
