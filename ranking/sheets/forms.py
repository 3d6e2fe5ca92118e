from typing import Any

from django import forms
from django.db.models.functions import Lower

from library.models import Video
from ranking.sheets.rows import CLOCKS, Choices
from ranking.sheets.values import SCALES


class ChoicesForm(forms.Form):
    video = forms.ModelChoiceField(
        Video.objects.order_by(Lower("title"), "created"), required=False, empty_label="As the file says"
    )
    scale = forms.ChoiceField(
        label="Scores run from",
        choices=[(each, each.replace("-", " to ")) for each in SCALES],
        required=False,
    )
    clock = forms.ChoiceField(
        label="2:03:00 means", choices=[("", "Ask if in doubt"), *CLOCKS.items()], required=False
    )
    own_spans = forms.BooleanField(required=False)
    known_only = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["video"]
        field.label_from_instance = lambda video: f"{video.title} (added {video.created:%Y-%m-%d %H:%M})"

    @property
    def choices(self) -> Choices:
        """What is not valid counts as not chosen."""
        self.is_valid()
        return Choices(**{name: value for name, value in self.cleaned_data.items() if value})
