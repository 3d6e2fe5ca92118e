"""Answers to what a page's script posts, over HTTP or over the page's websocket."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.forms import BaseForm
from django.http import Http404, HttpResponse, QueryDict
from django.urls import Resolver404, resolve

from accounts import outages
from accounts.models import User
from accounts.roles import SignedInRequest

logger = logging.getLogger(__name__)

View = TypeVar("View", bound=Callable[..., HttpResponse])


def refusal(cause: str | BaseForm, status: int = 400) -> HttpResponse:
    """An answer that the page shows to the user as it is."""
    if isinstance(cause, BaseForm):
        labels = {field.name: f"{field.label}: " for field in cause}
        cause = " ".join(f"{labels.get(name, '')}{errors[0]}" for name, errors in cause.errors.items())
    return HttpResponse(cause, status=status, content_type="text/plain; charset=utf-8")


def accepted() -> HttpResponse:
    """No content: the result reaches every tab by push."""
    return HttpResponse(status=204)


def over_socket(view: View) -> View:
    """Let a page post to this view over its websocket too, which is faster.

    No middleware runs there: the view gets `request.user` and `request.POST`, and nothing else.
    """
    view.over_socket = True  # type: ignore[attr-defined]
    return view


def answer_post(user: User, path: str, body: str) -> dict[str, Any]:
    """The status and the cause of any refusal. With no status, the page must post over HTTP."""
    try:
        match = resolve(path)
    except Resolver404:
        return {}
    if not getattr(match.func, "over_socket", False):
        return {}
    request = SignedInRequest()
    request.method, request.path, request.user = "POST", path, user
    try:
        request.POST = QueryDict(body)
        response = match.func(request, **match.kwargs)
    except (Http404, PermissionDenied, SuspiciousOperation):
        return {}  # Django words these
    except Exception as error:
        if outage := outages.of(error):
            return outage._asdict()
        logger.exception("Could not answer %s", path)
        return {"status": 500, "cause": ""}
    return {"status": response.status_code, "cause": response.text}
