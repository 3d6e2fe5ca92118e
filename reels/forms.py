from typing import Any

from django import forms

from reelrank.errors import BadInput
from reelrank.records import Span
from reelrank.reels.lengths import parse_length
from reelrank.reels.reel import one_line
from reelrank.reels.render.options import MAX_TITLE_LENGTH, Options
from reels.models import Reel
from reels.originals import is_absolute

ALL = "all"
_LONGEST_S = 12 * 3600


class Line(forms.CharField):
    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


class StepForm(forms.Form):
    client_id = forms.UUIDField(widget=forms.HiddenInput)


class ClipForm(StepForm):
    key = forms.CharField(max_length=20)


class MoveForm(ClipForm):
    place = forms.IntegerField(min_value=0, max_value=10**6)


class RallyForm(StepForm):
    video = forms.UUIDField()
    start_s = forms.FloatField(min_value=0)
    end_s = forms.FloatField()

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.errors and not 0.1 <= data["end_s"] - data["start_s"] <= _LONGEST_S:
            raise forms.ValidationError("A clip lasts from a tenth of a second to 12 hours.")

    @property
    def span(self) -> Span:
        return Span(self.cleaned_data["start_s"], self.cleaned_data["end_s"])


class ChoiceForm(StepForm):
    """An empty length stands for the usual one."""

    length = forms.CharField(max_length=40, required=False)
    order = forms.ChoiceField(choices=Reel.Order.choices, required=False)

    def clean_length(self) -> float | str:
        if (text := self.cleaned_data["length"].lower()) in ("", ALL):
            return str(text)
        try:
            length_s = parse_length(text)
        except BadInput as error:
            raise forms.ValidationError(str(error)) from error
        if length_s > _LONGEST_S:
            raise forms.ValidationError("A reel lasts up to 12 hours.")
        return length_s

    def clean_order(self) -> str:
        return str(self.cleaned_data["order"] or Reel.Order.MATCH)

    def length_s(self, usual_s: float) -> float | None:
        length = self.cleaned_data["length"]
        return None if length == ALL else float(length or usual_s)


class NewForm(ChoiceForm):
    title = Line(max_length=MAX_TITLE_LENGTH, required=False)


class NameForm(forms.Form):
    title = Line(label="Name", max_length=MAX_TITLE_LENGTH)


class OriginalsForm(forms.Form):
    originals = Line(label="Folder", max_length=500, required=False)

    def clean_originals(self) -> str:
        """Only ever written into lists. The server opens nothing by it."""
        folder = str(self.cleaned_data["originals"]).strip('"')  # as Windows copies a path
        if folder and not is_absolute(folder):
            raise forms.ValidationError(r"Give its whole path, such as /Users/ann/Movies or D:\Video.")
        return folder


class OptionsForm(forms.Form):
    """Its fields are those of the engine's `Options`, less any that names a file."""

    shape = forms.ChoiceField(
        choices=[
            ("original", "As filmed"),
            ("9:16", "Upright 9:16, following the play"),
            ("1:1", "Square 1:1, following the play"),
        ]
    )
    max_mb = forms.TypedChoiceField(
        label="File size",
        coerce=int,
        empty_value=None,
        required=False,
        choices=[
            ("", "Best quality"),
            (100, "Up to 100 MB"),
            (50, "Up to 50 MB"),
            (25, "Up to 25 MB"),
            (16, "Up to 16 MB, for messaging apps"),
            (10, "Up to 10 MB, for strict ones"),
        ],
    )
    fade_s = forms.TypedChoiceField(
        label="Between clips",
        coerce=float,
        empty_value=None,
        required=False,
        choices=[("", "Straight cuts"), (0.25, "Quick fades"), (0.6, "Slow fades")],
    )
    title = Line(
        label="Title on the picture",
        max_length=MAX_TITLE_LENGTH,
        required=False,
        widget=forms.TextInput({"placeholder": "None"}),
    )
    even_loudness = forms.BooleanField(label="Even out the loudness", required=False)
    mute = forms.BooleanField(label="Mute the clips", required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("shape") == Options.shape:
            del self.cleaned_data["shape"]  # so that saving the defaults asks for no new rendering


class ShareForm(StepForm):
    title = Line(label="Heading that visitors see", max_length=MAX_TITLE_LENGTH)
    days = forms.TypedChoiceField(
        label="Expires",
        coerce=int,
        empty_value=None,
        required=False,
        initial=30,
        choices=[(1, "After a day"), (7, "After a week"), (30, "After 30 days"), ("", "Never")],
    )
