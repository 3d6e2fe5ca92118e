"""What people change of a video's segments."""

from django.db import models

from library.models.entered import Entered
from library.models.videos import Video


class Edit(Entered):
    """A stretch that is left out or restored for everyone, or the undoing of that."""

    class Kind(models.TextChoices):
        EXCLUDE = "exclude"
        RESTORE = "restore"
        UNDO = "undo"

    kind = models.CharField(max_length=10, choices=Kind)
    video = models.ForeignKey(Video, models.CASCADE, related_name="edits")
    start_s = models.FloatField()
    end_s = models.FloatField()
    undoes = models.UUIDField(null=True, help_text="The `client_id` of the edit that no longer counts.")

    def __str__(self) -> str:
        return f"{self.kind} {self.start_s} to {self.end_s} s"


class Segmentation(Entered):
    """The spans that are a video's segments from now on, or a return to detecting them."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="segmentations")
    spans_s = models.JSONField(null=True, help_text="The start and end of each, in order. Null: detect them.")

    def __str__(self) -> str:
        return f"{len(self.spans_s)} spans" if self.spans_s else "Detect the segments"
