"""Files on their way in, and the room that each user has for them."""

import uuid
from pathlib import Path

from django.db import models
from django.utils import timezone

from accounts.models import User
from library.models.videos import Collection, Video


class Upload(models.Model):
    """A file on its way in. It becomes the video with the same id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    title = models.CharField(max_length=255)
    name = models.CharField(max_length=255, blank=True, help_text="Of the file, as it came.")
    folder = models.TextField(blank=True, help_text="Where it lay within what was dropped.")
    size = models.BigIntegerField()
    modified_ns = models.BigIntegerField(null=True)
    key = models.CharField(
        max_length=24, blank=True, help_text="By which the file is known when it is chosen again."
    )
    stored = models.BigIntegerField(null=True, help_text="How many bytes are safely on disk.")
    twins = models.JSONField(default=list, help_text="The ids of the files that it has equalled so far.")
    created = models.DateTimeField(auto_now_add=True)
    touched = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    @property
    def path(self) -> Path:
        return Video(id=self.id).folder / "upload"

    @property
    def offset(self) -> int:
        """Where it goes on. After a power cut, the file may end in bytes that were never written."""
        size = self.path.stat().st_size if self.path.exists() else 0
        return size if self.stored is None else min(size, self.stored)


class Allowance(models.Model):
    """One user's limit on storage, in place of the server's."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    limit_bytes = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Allowance of {self.user}"
