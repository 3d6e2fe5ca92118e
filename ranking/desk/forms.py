from django import forms

from library.forms import SpanForm
from ranking.models import Label
from reelrank.models.scale import HIGHEST, LOWEST


class LabelForm(SpanForm):
    """A score, unless `kind` says otherwise. An empty score takes back the word before."""

    kind = forms.TypedChoiceField(
        choices=[each for each in Label.Kind.choices if each[0] != Label.Kind.UNDO],
        empty_value=Label.Kind.SCORE.value,
        required=False,
    )
    score = forms.FloatField(min_value=LOWEST, max_value=HIGHEST, required=False)

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        kind, score = self.cleaned_data["kind"], self.cleaned_data["score"]
        if kind == Label.Kind.GRADE and score not in Label.GRADES.values():
            grades = ", ".join(f"{value} ({name})" for name, value in Label.GRADES.items())
            raise forms.ValidationError(f"A grade's score must be one of {grades}.")
        if kind in (Label.Kind.SKIP, Label.Kind.NO_RALLY) and score is not None:
            raise forms.ValidationError(f"“{Label.Kind(kind).label}” takes no score.")


class ClosingForm(forms.Form):
    closed = forms.TypedChoiceField(
        choices=[("true", "Closed"), ("false", "Open")], coerce=lambda text: text == "true"
    )
