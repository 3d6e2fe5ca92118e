"""What the search by words stores."""

from django.db import models

from accounts.models import User
from library.models.videos import Video


class SearchSwitch(models.Model):
    """An admin turned the search by words on or off. The latest row holds; with none, it is off."""

    on = models.BooleanField()
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Search by words {'on' if self.on else 'off'}"


class Description(models.Model):
    """How far a video's frames are described. The vectors and pictures lie in its folder."""

    video = models.OneToOneField(Video, models.CASCADE, primary_key=True, related_name="+")
    version = models.PositiveIntegerField(default=0, help_text="Of the code that wrote its files.")
    fingerprint = models.CharField(max_length=24, blank=True, help_text="Of the footage that they show.")
    revision = models.UUIDField(null=True, help_text="Of the analysis whose rallies are all described.")
    size_bytes = models.BigIntegerField(default=0)

    problem = models.TextField(blank=True)
    failures = models.PositiveSmallIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Description of {self.video_id}"


class Phrase(models.Model):
    """Each user has their own, since a quick answer would tell what others have searched for."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    text = models.TextField(blank=True, help_text="Kept only until a worker has read it.")
    vector = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "digest"], name="one_row_per_phrase")]

    def __str__(self) -> str:
        return f"Phrase {self.id}"
