"""A video's sport or domain: free text, in which letter case and spacing do not count."""

import unicodedata

from reelrank.errors import BadInput

LONGEST = 60
USUAL = ("badminton", "padel", "skating", "skiing", "squash", "surfing", "table tennis", "tennis")


def sport_named(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if len(name) > LONGEST or not name.isprintable():
        raise BadInput(f"A sport's name must be plain text of at most {LONGEST} characters.")
    return name
