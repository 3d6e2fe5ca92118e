"""Names of players, events and tags: when two are the same, and what a search finds in them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from anyascii import anyascii

from reelrank.errors import BadInput

LONGEST = 100
COMMAS = ",\n\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}"
_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}\N{MODIFIER LETTER APOSTROPHE}"


def tidy(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if len(name) > LONGEST or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise BadInput(f"A name must be plain text of at most {LONGEST} characters.")
    return name


@lru_cache(maxsize=2**14)
def key(name: str) -> str:
    """Equal for two spellings of one name. Accents count: Müller and Muller may be two people."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def distinct(names: Iterable[str]) -> list[str]:
    """The first spelling of each, in order."""
    first: dict[str, str] = {}
    for name in filter(None, names):
        first.setdefault(key(name), name)
    return list(first.values())


def listed(text: str) -> list[str]:
    """The names in a text that parts them by commas."""
    return distinct(map(tidy, re.split(f"[{COMMAS}]", text)))


def usual_spellings(names: Iterable[str]) -> list[str]:
    """The commonest spelling of each, in the order of the alphabet."""
    return sorted(distinct(name for name, _ in Counter(names).most_common()), key=alphabetical)


def alphabetical(text: str) -> str:
    """A key to sort by, under which "Round 2" comes before "Round 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), _unaccented(text))


def plain(text: str) -> str:
    """Without case, accents or punctuation, and in its own script."""
    return _unaccented(text).replace("dj", "d")  # Đ is written as D or as Dj by those who lack the key


@lru_cache(maxsize=2**14)
def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", "".join(map(_bare, letters)))


@lru_cache(maxsize=2**14)
def searchable(text: str) -> str:
    """Holds each word of `plain(query)` if the query finds this text. Latin letters find any script."""
    return f"{plain(text)} {anyascii(text).lower()}"


def _bare(letter: str) -> str:
    if unicodedata.combining(letter) or letter in _APOSTROPHES:
        return ""
    if unicodedata.category(letter).startswith("P"):
        return " "
    # Unicode takes no stroke off ł, đ or ø.
    return anyascii(letter).lower() if unicodedata.name(letter, "").startswith("LATIN") else letter
