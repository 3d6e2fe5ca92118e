"""Files of labels that admins bring."""

import uuid

from django.db import models

from accounts.models import User


class LabelFile(models.Model):
    """An upload that waits for its preview to be confirmed, and afterwards the record of its import."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, help_text="The `batch` of its labels.")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    created = models.DateTimeField(auto_now_add=True)
    contents = models.JSONField(null=True, help_text="Its cells, until it is imported.")
    imported = models.DateTimeField(null=True)
    undone = models.DateTimeField(null=True)
    labels = models.PositiveIntegerField(default=0, help_text="How many it wrote.")
    segmented = models.PositiveIntegerField(default=0, help_text="How many videos took its spans.")
    finished = models.JSONField(default=dict, help_text="The sittings that it ended, and which had begun.")

    def __str__(self) -> str:
        return self.name
