from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.answers import accepted
from accounts.roles import SignedInRequest, require_admin
from library.models import Video
from ranking.blind import unfinished
from ranking.models import Label, LabelFile
from ranking.sheets import imports, reading
from ranking.sheets.forms import ChoicesForm
from ranking.sheets.plan import Plan
from reelrank.errors import BadInput

_CHANGES_SHOWN = 200


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def files(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    cause = ""
    if request.method == "POST":
        try:
            return _upload(request)
        except BadInput as error:
            cause = str(error)
    done = LabelFile.objects.exclude(imported=None).select_related("user").order_by("-imported")
    labelled = Video.objects.filter(pk__in=Label.objects.values("video"))
    state: dict[str, Any] = {
        "cause": cause,
        "form": ChoicesForm(request.POST),
        "limit_bytes": reading.LIMIT_BYTES,
        "too_large": reading.TOO_LARGE,
        "videos": Video.objects.order_by(Lower("title"), "created"),
        "labelled": labelled.exists(),
        "blind": unfinished(request.user).order_by("title"),
        "page": Paginator(done, 10).get_page(request.GET.get("page")),
    }
    return render(request, "ranking/sheets/files.html", state, status=400 if cause else 200)


def _upload(request: SignedInRequest) -> HttpResponse:
    if not (upload := request.FILES.get("file")):
        raise BadInput("Choose a file first.")
    contents = reading.read(upload.read(reading.LIMIT_BYTES + 1))
    file = imports.hold(request.user, upload.name or "", contents)
    video = ChoicesForm(request.POST).choices.video
    return redirect(reverse("label_file", args=[file.id], query={"video": video.id} if video else None))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def preview(request: SignedInRequest, file_id: UUID) -> HttpResponse:
    """The choices are in the address, and a POST to it confirms what it showed."""
    require_admin(request.user)
    file = get_object_or_404(LabelFile, pk=file_id, user=request.user)
    if file.imported:
        messages.info(request, f"{file.name} is imported already.")
        return redirect("label_files")
    form = ChoicesForm(request.GET)
    plan = Plan(imports.held(file), request.user, form.choices)
    confirmed = request.method == "POST"
    if confirmed and request.POST.get("digest") == plan.digest and plan.ready:
        imports.carry_out(file, plan)
        messages.success(request, f"Imported {file.name}.")
        return redirect("label_files")
    state = {"file": file, "form": form, "plan": plan, "stale": confirmed}
    state["changes"] = plan.changes[:_CHANGES_SHOWN]
    return render(request, "ranking/sheets/preview.html", state, status=409 if confirmed else 200)


@require_POST
def undo(request: SignedInRequest, file_id: UUID) -> HttpResponse:
    require_admin(request.user)
    imports.undo(get_object_or_404(LabelFile.objects.exclude(imported=None), pk=file_id), request.user)
    return accepted()
