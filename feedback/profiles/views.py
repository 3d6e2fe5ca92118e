"""What a viewer does to their own profiles. Not even an admin does it to another's."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpResponse
from django.views.decorators.http import require_POST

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
    @over_socket
    @require_POST
    def view(request: SignedInRequest) -> HttpResponse:
        if not (form := form_class(request.POST)).is_valid():
            return refusal(form)
        try:
            keeping.apply(request.user, change, **form.cleaned_data)
        except ValidationError as error:
            return refusal(" ".join(error.messages))
        return accepted()

    return view


create, rename = _view_of(keeping.create, NewProfileForm), _view_of(keeping.rename, RenameForm)
use = _view_of(keeping.use, UseForm)
remove, restore, delete = map(_view_of, (keeping.remove, keeping.restore, keeping.delete))
