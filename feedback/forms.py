from django import forms

from feedback.sessions import RERANKS
from library.forms import EnteredForm, SpanForm
from reelrank.models.scale import HIGHEST, LOWEST
from reelrank.taste.taste import METHODS

MOST_LISTED = 200


def _one_of(names: tuple[str, ...]) -> forms.Field:
    return forms.TypedChoiceField(choices=[(name, name) for name in names], empty_value=None, required=False)


class RallyForm(SpanForm):
    """A match's own session needs no `video`."""

    video = forms.UUIDField(required=False)


class MarkForm(RallyForm):
    satisfying = forms.TypedChoiceField(
        choices=[("true", "Satisfying"), ("false", "Not for me")],
        coerce=lambda text: text == "true",
        empty_value=None,
        required=False,
    )


class SettingsForm(EnteredForm):
    """A setting that is left out stays as it is."""

    method = _one_of(METHODS)
    rerank = _one_of(RERANKS)
    m = forms.IntegerField(label="Rallies to list", min_value=1, max_value=MOST_LISTED, required=False)
    conf = forms.FloatField(label="Score to pass", min_value=LOWEST, max_value=HIGHEST, required=False)
    thres = forms.FloatField(label="Converged within", min_value=0, max_value=1, required=False)


class UndoForm(EnteredForm):
    undoes = forms.UUIDField()
