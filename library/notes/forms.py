"""What a page posts about a rally or a stretch. Each form's `value` is that of its row."""

from typing import Any
from uuid import UUID

from django import forms

from library.forms import SpanForm
from library.shelf import names
from reelrank.errors import BadInput

MOST_TAGS, LONGEST_NOTE = 20, 2000


class NoteForm(SpanForm):
    @property
    def value(self) -> dict[str, Any]:
        raise NotImplementedError


class _Name(forms.CharField):
    def clean(self, value: Any) -> Any:
        try:
            return self.read(super().clean(value))
        except BadInput as error:
            raise forms.ValidationError(str(error)) from error

    def read(self, text: str) -> Any:
        return names.tidy(text)


class _Names(_Name):
    def read(self, text: str) -> list[str]:
        return names.listed(text)


class RemarkForm(NoteForm):
    """With neither tags nor text, it only takes back those that it `replaces`."""

    tags = _Names(max_length=MOST_TAGS * (names.LONGEST + 2), required=False)
    text = forms.CharField(label="Note", max_length=LONGEST_NOTE, required=False)
    shared = forms.BooleanField(required=False)
    replaces = forms.CharField(max_length=10_000, required=False)

    def clean_tags(self) -> list[str]:
        if len(tags := self.cleaned_data["tags"]) > MOST_TAGS:
            raise forms.ValidationError(f"A rally takes at most {MOST_TAGS}; these are {len(tags)}.")
        return list(tags)

    def clean_replaces(self) -> list[str]:
        ids: list[UUID] = [forms.UUIDField().clean(each) for each in self.cleaned_data["replaces"].split()]
        return [each.hex for each in ids]

    @property
    def value(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("tags", "text", "shared", "replaces")}


class HideForm(NoteForm):
    remark = forms.UUIDField()

    @property
    def value(self) -> dict[str, Any]:
        return {"remark": self.cleaned_data["remark"].hex}


class PlayersForm(NoteForm):
    """A side may be left empty, as for an opponent whom nobody knows."""

    player_1 = _Name(required=False)
    partner_1 = _Name(required=False)
    player_2 = _Name(required=False)
    partner_2 = _Name(required=False)

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            named = [name for side in self.value["sides"] for name in side]
            if len(names.distinct(named)) < len(named):
                raise forms.ValidationError("One player is named twice.")

    @property
    def value(self) -> dict[str, Any]:
        sides = [[self.cleaned_data[f"{role}_{side}"] for role in ("player", "partner")] for side in (1, 2)]
        return {"sides": [list(filter(None, side)) for side in sides]}


class WinnerForm(NoteForm):
    side = forms.IntegerField(min_value=0, max_value=2)

    @property
    def value(self) -> dict[str, Any]:
        return {"side": self.cleaned_data["side"]}
