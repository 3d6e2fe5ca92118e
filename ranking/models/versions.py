"""Trained models, which of them are live, and what they make of the library."""

import uuid
from dataclasses import replace

from django.db import models

from accounts.models import User
from library.models import Analysis, Video
from reelrank.models.ranker import Ranker


class ModelVersion(models.Model):
    """The result of one training, or an imported model."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    number = models.PositiveIntegerField(default=0, help_text="What people call it by.")
    data = models.BinaryField(help_text="`Ranker.to_bytes`")
    version = models.PositiveIntegerField(help_text="Of the code that trained it.")
    modes = models.JSONField(default=list, help_text="Of the videos that it was trained and tested on.")
    rallies = models.PositiveIntegerField()
    raters = models.PositiveIntegerField(default=0)
    videos = models.ManyToManyField(Video, related_name="+")
    imported = models.BooleanField(default=False)
    contests = models.JSONField(default=dict, help_text="By mode: how it did against the live model.")
    report = models.JSONField(null=True, help_text="The paper's experiments on its held-out labels.")
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Model {self.number}"

    @property
    def ranker(self) -> Ranker:
        return replace(Ranker.from_bytes(bytes(self.data)), modes=frozenset(self.modes))


class HeldOut(models.Model):
    """One video of a model's data: its labels as they stood, and its scores under cross-validation."""

    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="held_out")
    video = models.ForeignKey(Video, models.CASCADE, related_name="+")
    spans_s = models.JSONField(help_text="The start and end of each rally.")
    data = models.BinaryField(help_text="`Tested.to_bytes`")

    def __str__(self) -> str:
        return f"{self.video_id} under {self.model_id}"


class Release(models.Model):
    """A model going live for one mode. Rows are appended, and each mode's latest speaks."""

    mode = models.CharField(max_length=10)
    model = models.ForeignKey(ModelVersion, models.CASCADE, null=True, help_text="None for the prior.")
    user = models.ForeignKey(User, models.SET_NULL, null=True, help_text="None if it went live by itself.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.model or 'The prior'} for {self.mode}"


class Scores(models.Model):
    """What a model made of an analysis. Computed on first use; deleting a row loses nothing."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="+")
    revision = models.UUIDField(help_text="Of the analysis, since edits change what is normalised together.")
    # The prior has no row.
    model = models.ForeignKey(ModelVersion, models.CASCADE, null=True, related_name="+")
    version = models.PositiveIntegerField()
    data = models.BinaryField(help_text="The arrays of a `Scored`, as safetensors.")

    def __str__(self) -> str:
        return f"Scores of {self.analysis_id}"
