"""The admins' page of accounts and one-time links."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import addresses, invitations, people, resets
from accounts.answers import refusal
from accounts.forms import InviteForm, PersonForm, SignUpSwitchForm
from accounts.models import Invitation, OneTimeLink, PasswordReset, Role, SignUpSwitch
from accounts.roles import SignedInRequest, require_admin
from reelrank.errors import BadInput

_PER_PAGE = 50
_ROLES = {
    Role.MEMBER: "Adds videos, watches and marks.",
    Role.RATER: "Also scores rallies.",
    Role.ADMIN: "Also sees every video, manages people and trains.",
}


@never_cache
def show(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    form = InviteForm(request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        _show_once(request, invitations.invite(form.cleaned_data["role"], request.user))
        return redirect(request.get_full_path())
    listed = people.everyone().order_by("-is_active", Lower("username"), "pk")
    path, person = request.session.pop("shown_once", ("", ""))
    context = {
        "form": form,
        "link": path and addresses.link_to(request, path),
        "link_for": person,
        "page": Paginator(listed, _PER_PAGE).get_page(request.GET.get("page")),
        "roles": _ROLES.items(),
        "invitations": Invitation.standing(),
        "resets": PasswordReset.standing().select_related("user"),
        "sign_up": invitations.sign_up_is_open() and addresses.link_to(request, reverse("sign_up")),
    }
    return render(request, "accounts/people.html", context)


@require_POST
def change(request: SignedInRequest, user_id: int) -> HttpResponse:
    require_admin(request.user)
    person = get_object_or_404(people.everyone(), pk=user_id)
    if not (form := PersonForm(request.POST)).is_valid():
        return refusal(form)
    try:
        people.change(person, **form.cleaned_data)
    except BadInput as error:
        messages.error(request, str(error))
        return _back(request)
    standing = f"now has the role {person.role}" if person.is_active else "is deactivated"
    messages.success(request, f"{person} {standing}.")
    return _back(request) if person != request.user or person.is_admin else redirect("home")


@require_POST
def offer_reset(request: SignedInRequest, user_id: int) -> HttpResponse:
    require_admin(request.user)
    person = get_object_or_404(people.everyone(), pk=user_id)
    try:
        _show_once(request, resets.offer(person, request.user), person.username)
    except BadInput as error:
        messages.error(request, str(error))
    return _back(request)


@require_POST
def withdraw(request: SignedInRequest, kind: type[OneTimeLink], link_id: int) -> HttpResponse:
    require_admin(request.user)
    kind.standing().filter(pk=link_id).delete()
    return _back(request)


@require_POST
def switch_sign_up(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    if not (form := SignUpSwitchForm(request.POST)).is_valid():
        return refusal(form)
    SignUpSwitch.objects.create(**form.cleaned_data)
    return _back(request)


def _show_once(request: SignedInRequest, path: str, person: str = "") -> None:
    """After a redirect, so that a reload makes no second link."""
    request.session["shown_once"] = path, person


def _back(request: SignedInRequest) -> HttpResponse:
    return redirect(reverse("people", query=request.GET))
