from typing import Any

from django import forms
from django.db import transaction

from accounts import people, push
from library.models import Collection, Edit, Video


class ModeForm(forms.Form):
    mode = forms.ChoiceField(choices=Video.Mode, required=False)


class CollectionForm(forms.ModelForm[Collection]):
    class Meta:
        model = Collection
        fields = ["name", "audience", "shared_with", "viewers_share", "teaches"]
        labels = {
            "audience": "Who sees it",
            "shared_with": "People",
            "viewers_share": "Let viewers share clips",
            "teaches": "Allow training on it",
        }
        help_texts = {
            "audience": "Admins see every collection.",
            "viewers_share": "Whoever sees its videos may share clips of them by public link.",
            "teaches": "The models that rank for everyone may learn from it. They keep no picture or title.",
        }
        widgets = {"audience": forms.RadioSelect, "shared_with": forms.CheckboxSelectMultiple}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["shared_with"]
        field.queryset = people.everyone().exclude(pk=self.instance.owner_id or 0).order_by("username")
        if self.instance.owner_id is None:
            del self.fields["teaches"]  # it is the admins' own

    @transaction.atomic
    def save(self, commit: bool = True) -> Collection:
        collection = super().save(commit)
        push.notify(push.ACCESS)
        return collection


class EnteredForm(forms.Form):
    """What every appended row carries."""

    client_id = forms.UUIDField()


class SpanForm(EnteredForm):
    """A row about a stretch of one video."""

    start_s = forms.FloatField(min_value=0)
    end_s = forms.FloatField(min_value=0)

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["end_s"] <= self.cleaned_data["start_s"]:
            raise forms.ValidationError("The span must end after it starts.")


class EditForm(SpanForm):
    kind = forms.ChoiceField(choices=[(kind, kind.label) for kind in (Edit.Kind.EXCLUDE, Edit.Kind.RESTORE)])


class UndoForm(EnteredForm):
    undoes = forms.UUIDField()
