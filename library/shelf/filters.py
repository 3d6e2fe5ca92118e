"""Narrowing the videos that a user sees by a page's address.

Words and names are matched here and not in SQL, where SQLite knows the case of ASCII letters alone and
PostgreSQL needs an extension for accents.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from accounts.models import User
from library.access import visible_videos
from library.models import Video
from library.shelf import names


@dataclass(frozen=True)
class Facts:
    """Of one video. The names are those of its columns."""

    id: UUID
    title: str
    collection_id: int
    collection__name: str
    sport: str
    event: str
    played_on: date | None
    players: list[str]
    tags: list[str]

    def named(self, kind: str) -> list[str]:
        return {"sport": [self.sport], "event": [self.event], "player": self.players, "tag": self.tags}[kind]

    def has_words(self, words: list[str]) -> bool:
        texts = [self.title, self.collection__name, self.sport, self.event, *self.players, *self.tags]
        text = " ".join(map(names.searchable, texts))
        return all(word in text for word in words)


NAMED = ("sport", "player", "event", "tag")


def facts_of(videos: QuerySet[Video]) -> list[Facts]:
    columns = [each.name for each in fields(Facts)]
    return [Facts(*row) for row in videos.order_by("created").values_list(*columns)]


def names_in(facts: Iterable[Facts]) -> dict[str, list[str]]:
    """Each sport, player, event and tag, once."""
    return {
        kind: names.usual_spellings(name for each in facts for name in each.named(kind)) for kind in NAMED
    }


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date", "max": "9999-12-31"}, "%Y-%m-%d")


class VideoIds(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> set[UUID]:
        return {forms.UUIDField().clean(each) for each in value or () if each}


class VideoFilter(forms.Form):
    """`library/parts/filter_fields.html` draws it, as `filter`. An unreadable value matches nothing."""

    q = forms.CharField(label="Search", max_length=300)
    video = VideoIds()
    collection = forms.IntegerField()
    sport = forms.CharField()
    player = forms.CharField()
    event = forms.CharField()
    tag = forms.CharField()

    def __init__(self, user: User, query: QueryDict) -> None:
        super().__init__(query, auto_id="filter-%s")
        self.user, self._query = user, query
        self.fields |= {"from": DayField(), "to": DayField()}
        for field in self.fields.values():
            field.required = False

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """The part of the query that is this filter's. Empty if it lets every video through."""
        return [(name, value) for name in self.fields for value in self._query.getlist(name) if value.strip()]

    @cached_property
    def videos(self) -> QuerySet[Video]:
        """In no order, analysed or not."""
        visible = visible_videos(self.user)
        if not self.pairs:
            return visible
        if not self.is_valid():
            return visible.none()
        return visible.filter(pk__in=[each.id for each in self._facts if self._matches(each)])

    @cached_property
    def known(self) -> dict[str, list[str]]:
        """Each sport, player, event and tag that the user sees."""
        return names_in(self._facts)

    @cached_property
    def menus(self) -> list[tuple[str, list[tuple[str, str, bool]]]]:
        """Each field that offers a choice, with every option: its value, its label, and if it is chosen."""
        collections = {str(each.collection_id): each.collection__name for each in self._facts}
        options = {
            "collection": dict(sorted(collections.items(), key=lambda each: names.alphabetical(each[1])))
        }
        options |= {kind: {name: name for name in known} for kind, known in self.known.items()}
        menus = []
        for kind, labels in options.items():
            chosen = self._query.get(kind, "").strip()
            menu = [(value, label, names.key(value) == names.key(chosen)) for value, label in labels.items()]
            if chosen and not any(is_chosen for _, _, is_chosen in menu):
                menu.append((chosen, "An empty collection" if kind == "collection" else chosen, True))
            if menu:
                menus.append((kind, menu))
        return menus

    @cached_property
    def _facts(self) -> list[Facts]:
        return facts_of(visible_videos(self.user))

    def clean(self) -> None:
        first, last = self.cleaned_data.get("from"), self.cleaned_data.get("to")
        if first and last and last < first:
            self.add_error("to", "The last day is before the first.")

    def _matches(self, video: Facts) -> bool:
        asked, day = self.cleaned_data, video.played_on
        return (
            (not asked["video"] or video.id in asked["video"])
            and asked["collection"] in (None, video.collection_id)
            and (not asked["from"] or (day is not None and day >= asked["from"]))
            and (not asked["to"] or (day is not None and day <= asked["to"]))
            and all(
                names.key(asked[kind]) in map(names.key, video.named(kind)) for kind in NAMED if asked[kind]
            )
            and video.has_words(names.plain(asked["q"]).split())
        )
