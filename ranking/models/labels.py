"""What raters say of rallies, and who is still at it."""

from django.db import models

from accounts.models import User
from library.models import Entered, Video


class Label(Entered):
    """One rater's word on one rally. Their latest that is not undone speaks."""

    class Kind(models.TextChoices):
        SCORE = "score"  # no score takes back the word before
        GRADE = "grade"  # one of `GRADES`, with its score
        SKIP = "skip"
        NO_RALLY = "no_rally", "Not a rally"
        UNDO = "undo"

    GRADES = {"highlight": 1.0, "normal": 0.55, "not a highlight": 0.1}

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SCORE)
    video = models.ForeignKey(Video, models.CASCADE, related_name="labels")
    start_s = models.FloatField()
    end_s = models.FloatField()
    score = models.FloatField(null=True)
    guest = models.CharField(
        max_length=150, blank=True, help_text="An imported rater with no account. `user` imported the row."
    )
    batch = models.UUIDField(null=True, help_text="The same for all rows of one import.")
    undoes = models.UUIDField(null=True, help_text="The `client_id` or the `batch` that no longer counts.")

    def __str__(self) -> str:
        return f"{self.score or self.get_kind_display()} at {self.start_s} s"


class Sitting(models.Model):
    """A rater's work on one video. Until it is done, they see no score of that video."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    video = models.ForeignKey(Video, models.CASCADE, related_name="sittings")
    done = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "video"], name="one_sitting_per_video")]

    def __str__(self) -> str:
        return f"{self.user_id} on {self.video_id}"


class Closed(models.Model):
    """A video that raters are not asked to score."""

    video = models.OneToOneField(Video, models.CASCADE, primary_key=True, related_name="closed")

    def __str__(self) -> str:
        return str(self.video_id)
