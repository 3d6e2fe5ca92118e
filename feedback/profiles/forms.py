from django import forms

from feedback.models import Profile
from library.forms import EnteredForm
from reelrank.models.ranker import WEIGHED


class NameForm(forms.Form):
    name = forms.CharField(max_length=Profile._meta.get_field("name").max_length)

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


class NewProfileForm(NameForm, EnteredForm):
    pass


class WhichForm(forms.Form):
    profile = forms.UUIDField()


class UseForm(WhichForm, EnteredForm):
    pass


class RenameForm(NameForm, WhichForm):
    pass


class WeightsForm(EnteredForm):
    """Only their ratio counts."""

    visual = forms.FloatField(min_value=0, max_value=100)
    audio = forms.FloatField(min_value=0, max_value=100)
    temporal = forms.FloatField(min_value=0, max_value=100)
    scene = forms.FloatField(min_value=0, max_value=100, required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("scene", 0) is None:
            del self.cleaned_data["scene"]
        if not self.errors and not any(self.cleaned_data.get(name) for name in WEIGHED):
            raise forms.ValidationError("At least one weight must be above 0.")
