import uuid

from django.db import models

from library.models import Analysis, Entered, Video


class Label(Entered):
    """One rater's score for one rally. No score takes back the one before."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="labels")
    start_s = models.FloatField()
    end_s = models.FloatField()
    score = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"{self.score} at {self.start_s} s"


class ModelVersion(models.Model):
    """The result of one training. The latest is live."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    data = models.BinaryField(help_text="`Ranker.to_bytes`")
    version = models.PositiveIntegerField(help_text="Of the code that trained it.")
    rallies = models.PositiveIntegerField()
    videos = models.ManyToManyField(Video, related_name="+")
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Model of {self.created:%Y-%m-%d %H:%M}"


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
