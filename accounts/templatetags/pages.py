"""Tags that every page uses."""

from functools import cache

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
@cache
def icon(name: str) -> str:
    sprite = static("vendor/lucide/sprite.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag(takes_context=True)
def region(context: template.Context, name: str) -> str:
    """Place a part of a `LivePage` that pushes redraw."""
    return format_html('<div data-region="{}">{}</div>', name, context["regions"][name])


@register.simple_tag(takes_context=True)
def tab(context: template.Context, path: str, name: str) -> str:
    """Current on its own page and those below it. A section's first tab has none below it."""
    here = context["request"].path
    current = here == path or (here.startswith(path) and path.count("/") > 2)
    return format_html('<a href="{}" aria-current="{}">{}</a>', path, "page" if current else "false", name)
