"""What a viewer does to their own profiles. Not even an admin does it to another's."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from accounts import push
from accounts.answers import accepted, over_socket, refusal
from accounts.roles import SignedInRequest
from feedback.entering import Columns, appends
from feedback.models import Entry, Profile
from feedback.profiles import keeping
from feedback.profiles.forms import NewProfileForm, RenameForm, UseForm, WeightsForm, WhichForm
from library.forms import EnteredForm


@appends(Entry.Kind.WEIGHTS, WeightsForm)
def set_weights(profile: Profile, **weights: float) -> Columns:
    total = sum(weights.values())
    return {"value": {"weights": {name: weight / total for name, weight in weights.items()}}}


@appends(Entry.Kind.RESET, EnteredForm)
def reset(profile: Profile) -> Columns:
    return {}


def _view_of(change: Callable[..., None], form_class: type[Form] = WhichForm) -> Callable[..., HttpResponse]:
    """`change` is given the profile that the form names, or else the user, and the form's other values."""

    @over_socket
    @require_POST
    @transaction.atomic
    def view(request: SignedInRequest) -> HttpResponse:
        user, form = request.user, form_class(request.POST)
        if not form.is_valid():
            return refusal(form)
        named = form.cleaned_data.pop("profile", None)
        try:
            change(get_object_or_404(user.profiles, pk=named) if named else user, **form.cleaned_data)
        except ValidationError as error:
            return refusal(" ".join(error.messages))
        push.notify(push.user_topic(user.pk))
        return accepted()

    return view


create, rename = _view_of(keeping.create, NewProfileForm), _view_of(keeping.rename, RenameForm)
use = _view_of(keeping.use, UseForm)
remove, restore, delete = map(_view_of, (keeping.remove, keeping.restore, keeping.delete))
