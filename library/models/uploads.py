"""Files on their way in."""

import uuid
from pathlib import Path

from django.db import models

from accounts.models import User
from library.models.videos import Collection, Video


class Upload(models.Model):
    """A file on its way in. It becomes the video with the same id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    title = models.CharField(max_length=255)
    name = models.CharField(max_length=255, blank=True, help_text="Of the file, as it came.")
    size = models.BigIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    @property
    def path(self) -> Path:
        return Video(id=self.id).folder / "upload"
