"""The admins' page of imported and watched folders."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from accounts import push
from accounts.answers import accepted, refusal
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest, require_admin
from library import access, intake
from library.folders import keeping
from library.models import Collection, Job
from library.models.folders import Folder, Skipped
from reelrank.errors import BadInput

_FOLDERS_SHOWN, _SKIPPED_SHOWN = 20, 25


class FolderForm(forms.Form):
    path = forms.CharField(max_length=1000)
    collection = forms.ModelChoiceField(Collection.objects.none(), required=False)
    watch = forms.BooleanField(required=False)

    def __init__(self, given: Mapping[str, Any], user: User) -> None:
        super().__init__(given)
        field: Any = self.fields["collection"]
        field.queryset = access.own_collections(user)

    def save(self) -> Folder:
        """Raises `BadInput` for a folder that cannot be read."""
        given = self.cleaned_data
        path, mode = (
            keeping.located(Path(given["path"])),
            Folder.Mode.WATCH if given["watch"] else Folder.Mode.IMPORT,
        )
        return keeping.register(path, given["collection"] or intake.collection_named(None), mode)


class FoldersPage(LivePage):
    template = "library/folders.html"
    regions = {"folders": "library/parts/folder_list.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [keeping.TOPIC, push.JOBS]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        listed = Folder.objects.exclude(path="").select_related("collection").order_by("-mode", "path")
        folders = Paginator(listed, _FOLDERS_SHOWN).get_page(query.get("page"))
        jobs = {job.subject: job for job in Job.objects.filter(kind=keeping.SCAN).order_by("-id")}
        within = Q(pk=None)
        for folder in folders:
            within |= Q(location__startswith=folder.prefix)
        files = Skipped.objects.filter(within).order_by("-since", "id")
        skipped = Paginator(files, _SKIPPED_SHOWN).get_page(query.get("skipped"))
        watched = tuple(folder.prefix for folder in folders if folder.mode == Folder.Mode.WATCH)
        imports = intake.collection_named(None)
        return {
            "query": query,
            "page": folders,
            "folders": [(folder, jobs.get(str(folder.pk))) for folder in folders],
            "skipped_page": skipped,
            "skipped": [(file, file.location.startswith(watched)) for file in skipped],
            "imports": imports,
            "destinations": access.own_collections(user).exclude(pk=imports.pk or 0),
        }


@require_POST
def add(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    if not (form := FolderForm(request.POST, request.user)).is_valid():
        return refusal(form)
    try:
        form.save()
    except BadInput as error:
        return refusal(str(error))
    return accepted()


@require_POST
def change(request: SignedInRequest, folder_id: int) -> HttpResponse:
    require_admin(request.user)
    folder = get_object_or_404(Folder.objects.exclude(path=""), pk=folder_id)
    action = request.POST.get("action", "")
    if action == "forget":
        keeping.forget(folder)
    elif action == "scan":
        keeping.set_mode(folder, folder.mode if folder.mode == Folder.Mode.WATCH else Folder.Mode.IMPORT)
    elif action in (Folder.Mode.WATCH, Folder.Mode.KEEP):
        keeping.set_mode(folder, action)
    else:
        return refusal("The action must be scan, watch, keep or forget.")
    return accepted()


@require_POST
def retry_file(request: SignedInRequest, file_id: int) -> HttpResponse:
    require_admin(request.user)
    keeping.reconsider(get_object_or_404(Skipped, pk=file_id))
    return accepted()
