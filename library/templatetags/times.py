"""Times and lengths as pages show them."""

from django import template

from reelrank.timecode import timecode

register = template.Library()
register.filter(timecode)


@register.filter
def time_left(seconds: float | None) -> str:
    """As coarse as the estimate is."""
    if seconds is None:
        return "estimating time left"
    if seconds < 55:
        return f"about {5 * (int(seconds) // 5 + 1)} s left"
    return f"about {round(seconds / 60)} min left"
