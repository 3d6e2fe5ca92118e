"""The admins' page of who stores how much."""

import shutil

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts import people
from accounts.roles import SignedInRequest, require_admin
from library import allowances

_PAGE_SIZE = 50


class LimitForm(forms.Form):
    user = forms.ModelChoiceField(people.everyone())
    gigabytes = forms.FloatField(min_value=0, max_value=10**9, required=False)


def storage(request: SignedInRequest) -> HttpResponse:
    require_admin(request.user)
    if request.method == "POST":
        if (form := LimitForm(request.POST)).is_valid():
            user, gigabytes = form.cleaned_data["user"], form.cleaned_data["gigabytes"]
            allowances.set_limit(user, None if gigabytes is None else round(gigabytes * 10**9))
            messages.success(request, f"Saved the limit of {user}.")
        else:
            messages.error(request, "A limit is a number of gigabytes, from 0.")
        return redirect(request.get_full_path())
    page = Paginator(people.everyone().order_by("username"), _PAGE_SIZE).get_page(request.GET.get("page"))
    users = list(page)
    rows = [
        (user, use, f"{use.limit / 10**9:.10g}")
        for user, use in zip(users, allowances.uses(users), strict=True)
    ]
    state = {"limit": settings.USER_LIMIT_BYTES, "disk": shutil.disk_usage(settings.DATA_DIR)}
    return render(request, "library/storage.html", state | {"page": page, "rows": rows})
