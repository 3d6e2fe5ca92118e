"""What people change of a video's segments."""

from django.db import models

from library.models.entered import Entered
from library.models.videos import Video


class Edit(Entered):
    """A stretch that is left out, restored or corrected for everyone, or the undoing of that.

    A correction says which rallies the stretch holds. Its kind only names what the user did.
    """

    class Kind(models.TextChoices):
        EXCLUDE = "exclude"
        RESTORE = "restore"
        TRIM = "trim"
        SPLIT = "split"
        MERGE = "merge"
        ADD = "add"
        UNDO = "undo"

    kind = models.CharField(max_length=10, choices=Kind)
    video = models.ForeignKey(Video, models.CASCADE, related_name="edits")
    start_s = models.FloatField()
    end_s = models.FloatField()
    spans_s = models.JSONField(default=list, help_text="Of a correction: the start and end of each rally.")
    undoes = models.UUIDField(null=True, help_text="The `client_id` of the edit that no longer counts.")

    def __str__(self) -> str:
        return f"{self.kind} {self.start_s} to {self.end_s} s"

    @property
    def doing(self) -> str:
        """As in "Undo trimming"."""
        return _DOING[self.kind]


_DOING = {
    "exclude": "leaving out",
    "restore": "restoring",
    "trim": "trimming",
    "split": "splitting",
    "merge": "merging",
    "add": "adding",
}


class Segmentation(Entered):
    """The spans that are a video's segments from now on, or a return to detecting them."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="segmentations")
    spans_s = models.JSONField(null=True, help_text="The start and end of each, in order. Null: detect them.")

    def __str__(self) -> str:
        return f"{len(self.spans_s)} spans" if self.spans_s else "Detect the segments"
