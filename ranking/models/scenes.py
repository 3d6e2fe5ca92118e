"""The scene network's versions, which of them are live, and what has been seen of each video."""

import uuid

from django.db import models

from accounts.models import User
from library.models import Analysis, Video
from reelrank.scene.model_file import SOURCES


class SceneVersion(models.Model):
    """The result of one training of the attention network, or an imported one."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    number = models.PositiveIntegerField(help_text="What people call it by.")
    sport = models.CharField(max_length=60, blank=True, help_text="Empty for a shared model.")
    modes = models.JSONField(help_text="Of the videos that it was tested on.")
    backbone = models.CharField(max_length=80, help_text="The frozen one that it started from.")
    fine_tuned = models.BooleanField(default=False)
    sources = models.JSONField(default=dict, help_text="How many segments each kind of label covered.")
    videos = models.ManyToManyField(Video, related_name="+")
    imported = models.BooleanField(default=False)
    contests = models.JSONField(default=dict, help_text="By mode: how it did on held-out labels.")
    created = models.DateTimeField(auto_now_add=True)
    data = models.BinaryField(help_text="`SceneModel.to_bytes`")

    def __str__(self) -> str:
        return f"Scene model {self.number}"

    @property
    def learned_from(self) -> str:
        return " and ".join(words for source, words in SOURCES.items() if source in self.sources)


class SceneHeldOut(models.Model):
    """One video of a scene model's data, as the networks that never saw its labels scored it."""

    model = models.ForeignKey(SceneVersion, models.CASCADE, related_name="held_out")
    video = models.ForeignKey(Video, models.CASCADE, related_name="+")
    scores = models.JSONField(help_text="The start, end and score of each segment that was held out.")

    def __str__(self) -> str:
        return f"{self.video_id} under {self.model_id}"


class SceneRelease(models.Model):
    """A scene model going live for one sport and mode. Rows are appended, and the latest speaks."""

    sport = models.CharField(max_length=60, blank=True, help_text="Empty for the shared model.")
    mode = models.CharField(max_length=10)
    model = models.ForeignKey(SceneVersion, models.CASCADE, null=True)
    by_hand = models.BooleanField(default=False, help_text="Then no unattended training replaces it.")
    user = models.ForeignKey(User, models.SET_NULL, null=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.model or 'No scene model'} for {self.sport or 'every sport'}, {self.mode}"


class SceneTraining(models.Model):
    """A training that was begun, so that the next waits for enough that is new."""

    material = models.JSONField(help_text="As `ranking.scenes.material` counted it.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Scene training {self.id}"


class Basis(models.Model):
    """The components that give some videos their looks."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    circle = models.CharField(max_length=120, unique=True, help_text="Whose videos: see `scenes.backlog`.")
    shared = models.ForeignKey("self", models.CASCADE, null=True, help_text="The one that it is aligned to.")
    videos = models.JSONField(help_text="The ids of the videos that it may have been fitted on.")
    data = models.BinaryField(help_text="`Components.to_bytes`")

    def __str__(self) -> str:
        return f"Basis of {self.circle}"


class Scene(models.Model):
    """How far the scene work on one analysis has come. Its arrays lie beside the thumbnails."""

    analysis = models.OneToOneField(Analysis, models.CASCADE, primary_key=True, related_name="scene")
    backbone = models.CharField(max_length=80, blank=True, help_text="Empty until it has been seen.")
    rows = models.PositiveIntegerField(default=0)
    borrows = models.BooleanField(default=False, help_text="A corrected rally has another's values for now.")
    looks = models.UUIDField(null=True, help_text="The basis that they came from, which may be gone.")
    model = models.ForeignKey(SceneVersion, models.SET_NULL, null=True, help_text="Whose scores rank it.")
    stage = models.CharField(max_length=80, blank=True, help_text="Of the work that is under way.")
    share = models.FloatField(default=0)
    problem = models.TextField(blank=True)
    failures = models.PositiveSmallIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Scenes of {self.analysis_id}"
