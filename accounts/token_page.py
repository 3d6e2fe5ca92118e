"""The page on which a user makes and revokes their tokens."""

import uuid

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts import tokens
from accounts.addresses import link_to
from accounts.roles import SignedInRequest
from reelrank.errors import BadInput


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, widget=forms.TextInput({"placeholder": "What will use it"}))
    days = forms.TypedChoiceField(
        label="Expires",
        coerce=int,
        empty_value=None,
        required=False,
        initial=90,
        choices=[
            (7, "After a week"),
            (30, "After 30 days"),
            (90, "After 90 days"),
            (365, "After a year"),
            ("", "Never"),
        ],
    )
    client_id = forms.UUIDField(widget=forms.HiddenInput, required=False)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def index(request: SignedInRequest) -> HttpResponse:
    """A new token is in the answer to the post, since a redirect would have to store it somewhere."""
    form, secret = TokenForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        try:
            secret, form = tokens.make(request.user, **form.cleaned_data), TokenForm()
        except BadInput as error:
            form.add_error(None, str(error))
    state = {
        "form": form,
        "client_id": uuid.uuid4(),
        "secret": secret,
        "tokens": request.user.tokens.all(),
        "address": link_to(request, "/api/v1/me").url,
    }
    return render(request, "accounts/tokens.html", state, status=400 if form.errors else 200)


@require_POST
def revoke(request: SignedInRequest, token_id: uuid.UUID) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=token_id)
    token.delete()
    messages.success(request, f"Revoked “{token}”.")
    return redirect("tokens")
