"""What an admin chooses for a new study."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from accounts.models import User
from feedback.accuracy.tables import METHOD_NAMES
from feedback.forms import SettingsForm
from feedback.studies.models import Study
from library.forms import EnteredForm
from library.models import Video
from ranking.labels import ratings_of
from ranking.models import ModelVersion
from reelrank.taste.taste import CONF, THRES, M

TRAIN, PRIOR = "train", "prior"
PAPER = {"model": TRAIN, "method": "subspace", "m": M, "conf": CONF, "thres": THRES}
_PRESETS = {
    "paper": f"The paper's: train on one video, M {M}, conf {CONF}, three subspaces, Algorithm 1",
    "own": "Settings of my own",
}


def _several(**options: Any) -> "forms.ModelMultipleChoiceField[Any]":
    return forms.ModelMultipleChoiceField(None, widget=forms.CheckboxSelectMultiple, **options)


class StudyForm(forms.Form):
    name = forms.CharField(max_length=80)
    preset = forms.ChoiceField(label="Protocol", choices=_PRESETS, initial="paper", widget=forms.RadioSelect)
    model = forms.ChoiceField(required=False)
    method = forms.ChoiceField(label="Feedback method", choices=METHOD_NAMES, required=False)
    videos = _several(help_text="Those that it does not train on are the test videos.")
    training = _several(
        label="Of those, train on", required=False, help_text="Tick none, and the seed draws one."
    )
    seed = forms.IntegerField(
        min_value=0, max_value=2**32 - 1, initial=0, help_text="The same seed makes the same draws."
    )
    participants = _several(required=False, help_text="With none, it only replays the raters' scores.")

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data, initial=PAPER)
        fields: dict[str, Any] = self.fields
        for name, own in SettingsForm().fields.items():
            if name in ("m", "conf", "thres"):
                own.label = f"{own.label} ({'M' if name == 'm' else name})"
                fields[name] = own
        versions = ModelVersion.objects.defer("data", "report").order_by("-number")
        models = {TRAIN: "Train one for this study", PRIOR: "The prior"}
        fields["model"].choices = models | {str(each.id): str(each) for each in versions}
        videos = _analysed()
        scored = {each.analysis.video_id: each.scored for each in ratings_of(videos)}
        fields["videos"].queryset = videos
        fields["training"].queryset = videos.filter(labels__isnull=False).distinct()
        for name in ("videos", "training"):
            fields[name].label_from_instance = lambda video: (
                f"{video.title} ({scored.get(video.id, 0)} of {video.analysis.count} scored)"
            )
        fields["participants"].queryset = User.objects.filter(is_active=True).order_by("username")
        self.order_fields(["name", "preset", *PAPER])

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if study_named(name):
            raise forms.ValidationError("A study has this name already.")
        return name

    def clean(self) -> None:
        chosen = self.cleaned_data
        if chosen.get("preset") == "paper":
            chosen |= PAPER
            for name in PAPER:  # which the page has hidden
                self.errors.pop(name, None)
            if len(chosen.get("training", ())) > 1:
                self.add_error("training", "The paper's protocol trains on one video.")
        for name in PAPER:
            if chosen.get(name) in (None, "") and name not in self.errors:
                self.add_error(name, "This field is required.")


def _analysed() -> QuerySet[Video]:
    videos = Video.objects.filter(analysis__count__gt=0).select_related("analysis")
    return videos.defer("analysis__segments").order_by("created", "id")


def study_named(name: str) -> Study | None:
    """In any letter case."""
    studies = Study.objects.defer("ranker", "report")
    return next((each for each in studies if each.name.casefold() == name.strip().casefold()), None)


class MarkForm(EnteredForm):
    row = forms.IntegerField(min_value=0)
    satisfying = forms.TypedChoiceField(
        choices={"true": "Satisfying", "false": "Not for me"}, coerce=lambda text: text == "true"
    )


class RoundForm(EnteredForm):
    round = forms.IntegerField(min_value=1)
