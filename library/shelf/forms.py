"""The forms that change videos, one or many."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms

from accounts.models import User
from library.access import own_collections
from library.models import Collection, Video
from library.shelf import names
from library.shelf.facts import Change
from library.shelf.filters import DayField
from library.sports import USUAL, sport_named
from reelrank.errors import BadInput

_CLEARED = {"event": "", "played_on": None, "sport": ""}


def suggestions(known: dict[str, list[str]]) -> dict[str, list[str]]:
    """For `parts/name_lists.html`: the names that the user sees, and the usual sports."""
    return known | {"sport": sorted({*USUAL, *known["sport"]})}


class _Suggested(forms.CharField):
    """Text that `read` makes a value of. `parts/name_lists.html` holds its suggestions."""

    def __init__(self, kind: str, read: Callable[[str], Any], **kwargs: Any) -> None:
        attributes = {"list": f"known-{kind}", "autocomplete": "off", "data-commas": read is names.listed}
        super().__init__(required=False, max_length=20_000, widget=forms.TextInput(attributes), **kwargs)
        self._read = read

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> Any:
        try:
            return self._read(super().clean(value))
        except BadInput as error:
            raise forms.ValidationError(str(error)) from error


class _CollectionField(forms.ModelChoiceField[Collection]):
    def label_from_instance(self, obj: Collection) -> str:
        return f"{obj.name} ({obj.seen_by.lower()})"


class VideoForm(forms.Form):
    title = forms.CharField(max_length=255)
    collection = _CollectionField(None, empty_label=None, help_text="It decides who sees the video.")
    players = _Suggested("player", names.listed, help_text="With commas between them.")
    event = _Suggested("event", names.tidy)
    played_on = DayField(label="Date", required=False)
    tags = _Suggested("tag", names.listed, help_text="With commas between them.")
    sport = _Suggested(
        "sport",
        sport_named,
        label="Sport or domain",
        help_text="Videos with the same one can get a scene model of their own.",
    )
    mode = forms.ChoiceField(
        label="How it was filmed",
        choices=Video.Mode,
        required=False,
        help_text="A change analyses the video again. Marks and scores are kept.",
    )

    def __init__(self, data: Any, user: User, video: Video) -> None:
        super().__init__(data, initial={name: getattr(video, name) for name in self.base_fields})
        field: Any = self.fields["collection"]
        field.queryset = own_collections(user) | Collection.objects.filter(pk=video.collection_id)

    @property
    def change(self) -> Change:
        return Change({name: self.cleaned_data[name] for name in self.changed_data if name in self.data})


class SelectionForm(forms.Form):
    """Ids come in one field, with commas, since Django takes no more than 1,000 fields."""

    videos = forms.CharField(widget=forms.HiddenInput, error_messages={"required": "Select some first."})

    def clean_videos(self) -> set[UUID]:
        return set(map(forms.UUIDField().clean, self.cleaned_data["videos"].split(",")))


class BulkForm(SelectionForm):
    """What is left empty stays as it is."""

    collection = _CollectionField(None, required=False, empty_label=None)
    sport = _Suggested("sport", sport_named)
    event = _Suggested("event", names.tidy)
    played_on = DayField(label="Date", required=False)
    clear_sport = forms.BooleanField(required=False)
    clear_event = forms.BooleanField(required=False)
    clear_played_on = forms.BooleanField(required=False)
    add_players = _Suggested("player", names.listed)
    remove_players = _Suggested("player", names.listed)
    add_tags = _Suggested("tag", names.listed)
    remove_tags = _Suggested("tag", names.listed)

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data, auto_id="bulk-%s", label_suffix="")
        field: Any = self.fields["collection"]
        field.queryset = own_collections(user)

    @property
    def single_valued(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        """Each with the box that clears it."""
        return [(self[name], self[f"clear_{name}"]) for name in _CLEARED]

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        values = {name: given[name] for name in ("collection", *_CLEARED) if given[name]}
        for name, nothing in _CLEARED.items():
            if given[f"clear_{name}"]:
                if name in values:
                    self.add_error(name, "Give a new one or clear it, not both.")
                values[name] = nothing
        added, removed = (
            {column: given[f"{verb}_{column}"] for column in ("players", "tags")}
            for verb in ("add", "remove")
        )
        if not (values or any(added.values()) or any(removed.values())):
            raise forms.ValidationError("Fill in what should change.")
        self.change = Change(values, added, removed)
