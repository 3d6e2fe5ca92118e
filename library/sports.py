"""A video's sport or domain: free text, in which letter case and spacing do not count."""

import unicodedata

from accounts.models import User
from library.access import visible_videos
from reelrank.errors import BadInput

LONGEST = 60
_USUAL = ("badminton", "padel", "skating", "skiing", "squash", "surfing", "table tennis", "tennis")


def sport_named(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if len(name) > LONGEST or not name.isprintable():
        raise BadInput(f"A sport's name must be plain text of at most {LONGEST} characters.")
    return name


def suggestions(user: User) -> list[str]:
    """Only from videos that this user sees."""
    return sorted({*_USUAL, *visible_videos(user).exclude(sport="").values_list("sport", flat=True)})
