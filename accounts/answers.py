"""Answers to what a page's script posts."""

from django.forms import BaseForm
from django.http import HttpResponse


def refusal(cause: str | BaseForm, status: int = 400) -> HttpResponse:
    """An answer that the page shows to the user as it is."""
    if isinstance(cause, BaseForm):
        labels = {field.name: f"{field.label}: " for field in cause}
        cause = " ".join(f"{labels.get(name, '')}{errors[0]}" for name, errors in cause.errors.items())
    return HttpResponse(cause, status=status, content_type="text/plain; charset=utf-8")


def accepted() -> HttpResponse:
    """No content: the result reaches every tab by push."""
    return HttpResponse(status=204)
