"""What an address may ask of rallies, and how to say it in words."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from accounts.models import User
from feedback.browse.measures import MEASURES, SCORE, Measure
from library.shelf.filters import VideoFilter, facts_of
from library.shelf.names import LONGEST
from library.words.searching import MOST_CHARACTERS

IN_TIME, BY_WORDS = "time", "words"

_SORTS = {
    f"-{SCORE}": "Best first",
    IN_TIME: "In match order",
    BY_WORDS: "Nearest to the words",
    **{f"-{name}": f"{each.label}, most first" for name, each in MEASURES.items() if name != SCORE},
    **{name: f"{each.label}, least first" for name, each in MEASURES.items()},
}
_MARKS = {"satisfying": "Satisfying", "not_for_me": "Not for me", "none": "Unmarked"}
_WATCHED = {"yes": "Watched", "no": "Unwatched"}
_OF_RALLIES = {
    "words": "showing “{}”",
    "playing": "with {}",
    "won_by": "won by {}",
    "not_lost_by": "not lost by {}",
    "rally_tag": "tagged {}",
    "note": "with “{}” in its notes",
}
_OF_VIDEOS = {
    "q": "in videos found by “{}”",
    "sport": "in {}",
    "player": "in videos with {}",
    "event": "at {}",
    "tag": "in videos tagged {}",
    "from": "from {}",
    "to": "up to {}",
}


def _choice(label: str, choices: dict[str, str], neither: str) -> forms.Field:
    invalid = f"Choose one of {', '.join(choices)}."
    return forms.ChoiceField(
        label=label, choices={"": neither} | choices, error_messages={"invalid_choice": invalid}
    )


def _name(label: str, offered: str) -> forms.Field:
    widget = forms.TextInput({"list": offered, "autocomplete": "off"})
    return forms.CharField(label=label, max_length=LONGEST, widget=widget)


class RallyFilter(forms.Form):
    """Every field is optional, and a rally must pass them all. `videos` reads the rest of the address."""

    words = forms.CharField(max_length=MOST_CHARACTERS)
    playing = _name("Playing", "known-players")
    won_by = _name("Won by", "known-players")
    not_lost_by = _name("Not lost by", "known-players")
    rally_tag = _name("Rally tag", "known-tags")
    note = forms.CharField(label="Text in tags or notes", max_length=300)
    mark = _choice("Your mark", _MARKS, "Any")
    watched = _choice("Watched", _WATCHED, "Either")
    sort = _choice("Order", _SORTS, "")

    def __init__(self, user: User, query: QueryDict) -> None:
        super().__init__(query, auto_id="rally-filter-%s", label_suffix="")
        self.videos = VideoFilter(user, query)
        for name, measure in MEASURES.items():
            for end, words in (("min", "at least"), ("max", "at most")):
                label = f"{measure.label} {words}"
                widget = forms.NumberInput({"aria-label": label, "placeholder": words})
                self.fields[f"{end}_{name}"] = forms.FloatField(label=label, widget=widget)
        for field in self.fields.values():
            field.required = False

    def clean(self) -> None:
        for name in MEASURES:
            least, most = self.bounds(name)
            if least is not None and most is not None and most < least:
                self.add_error(f"max_{name}", f"{most:g} is less than the least, {least:g}.")

    def checked(self) -> dict[str, Any]:
        causes = [
            f"{field.label}: {field.errors[0]}"
            for form in (self, self.videos)
            for field in form
            if field.errors
        ]
        if causes:
            raise ValidationError(causes)
        return self.cleaned_data

    def bounds(self, name: str) -> tuple[float | None, float | None]:
        return self.cleaned_data.get(f"min_{name}"), self.cleaned_data.get(f"max_{name}")

    @property
    def order(self) -> str:
        """One of the choices of `sort`, whatever was asked."""
        words, sort = self.cleaned_data.get("words"), self.cleaned_data.get("sort")
        if sort and sort != BY_WORDS:
            return str(sort)
        return BY_WORDS if words else f"-{SCORE}"

    @property
    def orders(self) -> list[tuple[str, str, bool]]:
        """Each choice, and whether it is made. The usual one has no value, so new words bring their own."""
        usual = BY_WORDS if self.cleaned_data.get("words") else f"-{SCORE}"
        others = [name for name in _SORTS if name not in (usual, BY_WORDS)]
        return [
            ("" if name == usual else name, _SORTS[name], name == self.order) for name in (usual, *others)
        ]

    @property
    def plain_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("playing", "won_by", "not_lost_by", "rally_tag", "mark", "watched")]

    @property
    def ranges(self) -> list[tuple[Measure, forms.BoundField, forms.BoundField]]:
        return [(measure, self[f"min_{name}"], self[f"max_{name}"]) for name, measure in MEASURES.items()]

    def conditions(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """Each that is set: the keys of the address that set it, and its words."""
        asked = self.checked()
        for name, choices in (("mark", _MARKS), ("watched", _WATCHED)):
            if asked[name]:
                yield (name,), choices[asked[name]].lower()
        yield from (
            ((name,), words.format(asked[name])) for name, words in _OF_RALLIES.items() if asked[name]
        )
        for name, measure in MEASURES.items():
            keys, label = (f"min_{name}", f"max_{name}"), measure.label.lower()
            match self.bounds(name):
                case float(least), float(most):
                    yield keys, f"{label} {least:g} to {measure.asked(most)}"
                case float(least), None:
                    yield keys, f"{label} at least {measure.asked(least)}"
                case None, float(most):
                    yield keys, f"{label} at most {measure.asked(most)}"
        yield from self._video_conditions()

    def _video_conditions(self) -> Iterator[tuple[tuple[str, ...], str]]:
        asked = self.videos.cleaned_data
        if asked["video"] or asked["collection"] is not None:
            found = facts_of(self.videos.videos)
            if asked["video"]:
                alone = len(asked["video"]) == 1
                title = found[0].title if found else "a video"
                yield ("video",), f"in {title}" if alone else f"in {len(asked['video'])} videos"
            if asked["collection"] is not None:
                yield ("collection",), f"in {found[0].collection__name if found else 'a collection'}"
        yield from (((name,), words.format(asked[name])) for name, words in _OF_VIDEOS.items() if asked[name])

    @property
    def in_words(self) -> str:
        said = ", ".join(words for _, words in self.conditions()) or "all rallies"
        return said[0].upper() + said[1:]
