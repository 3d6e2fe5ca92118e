"""When two usernames are the same one, and when one could pass for the other."""

import unicodedata

from accounts.models import User

FORMER = "former-member-"
"""Begins the name of what is left of a deleted account."""

# Cyrillic and Greek letters that are drawn like Latin ones, and the two letters that are not drawn at all.
_AS_DRAWN = str.maketrans(
    "АВЕКМНОРСТУХЅІЈаеорсухѕіјһԁԛԝΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυıɡ",
    "ABEKMHOPCTYXSIJaeopcyxsijhdqwABEZHIKMNOPTYXaikvopuig",
    "\N{HANGUL CHOSEONG FILLER}\N{HANGUL JUNGSEONG FILLER}",
)


def folded(name: str) -> str:
    """The same in any letter case and Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def user_named(name: str) -> User | None:
    """Older accounts may differ by case alone. Each of those needs its own spelling."""
    wanted = folded(name)
    alike = {each: pk for each, pk in User.objects.values_list("username", "pk") if folded(each) == wanted}
    return User.objects.filter(pk=alike.get(name, 0) if len(alike) != 1 else alike.popitem()[1]).first()


def objection(name: str, holder: User) -> str:
    """Why this user cannot have the name, or nothing."""
    if not _drawn(name) or _drawn(name).startswith(FORMER):
        return "Choose another name."
    others = User.objects.exclude(pk=holder.pk).values_list("username", flat=True)
    own = folded(name), _drawn(name)
    if any(folded(each) == own[0] or _drawn(each) == own[1] for each in others):
        return "Someone has this name, or one that looks like it."
    return ""


def _drawn(name: str) -> str:
    return folded(unicodedata.normalize("NFKD", name).translate(_AS_DRAWN))
