"""The admins' list of everyone's profiles, with the chosen ones side by side."""

from django import forms
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.roles import SignedInRequest, require_admin
from feedback.profiles import charts
from feedback.profiles.keeping import visible_profiles
from feedback.profiles.portrait import portraits_of

MOST_COMPARED = 5
_PER_PAGE = 20


@require_safe
@never_cache
def compare(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    profiles = (
        visible_profiles(request.user).filter(removed=None).order_by(Lower("user__username"), "created")
    )
    try:
        chosen = forms.ModelMultipleChoiceField(profiles, required=False).clean(
            request.GET.getlist("compare")
        )
        error = f"Choose up to {MOST_COMPARED} profiles." if len(chosen) > MOST_COMPARED else ""
    except forms.ValidationError:
        chosen, error = profiles.none(), "One of those profiles is gone. Choose again."
    page = Paginator(profiles, _PER_PAGE).get_page(request.GET.get("page"))
    compared = [] if error else portraits_of(chosen)
    context = {
        "page": page,
        "error": error,
        "most": MOST_COMPARED,
        "chosen": chosen,
        "compared": compared,
        # Those chosen on another page stay on the list, and so stay chosen.
        "listed": portraits_of(dict.fromkeys([*(each for each in chosen if each not in page), *page])),
        "figures": charts.of_several(compared) if compared else {},
    }
    return render(request, "feedback/profiles/compare.html", context, status=400 if error else 200)
