from django import forms

from library.forms import EnteredForm, SpanForm
from reelrank.models.scale import HIGHEST, LOWEST
from reelrank.taste.taste import METHODS

MOST_LISTED = 200


class MarkForm(SpanForm):
    satisfying = forms.TypedChoiceField(
        choices=[("true", "Satisfying"), ("false", "Not for me")],
        coerce=lambda text: text == "true",
        empty_value=None,
        required=False,
    )


class SettingsForm(EnteredForm):
    """A setting that is left out stays as it is."""

    method = forms.TypedChoiceField(choices=[(m, m) for m in METHODS], empty_value=None, required=False)
    m = forms.IntegerField(label="Rallies to list", min_value=1, max_value=MOST_LISTED, required=False)
    conf = forms.FloatField(label="Score to pass", min_value=LOWEST, max_value=HIGHEST, required=False)
    thres = forms.FloatField(label="Settled within", min_value=0, max_value=1, required=False)
