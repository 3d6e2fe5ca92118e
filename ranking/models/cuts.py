"""Weak labels: what an editor kept of a video."""

from django.db import models

from library.models import Entered, Video


class Cut(Entered):
    """The stretches of a video that an edit of it shows. It outlasts the edit, and any new analysis."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="cuts")
    edit = models.ForeignKey(Video, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=255, help_text="Of the edit.")
    stretches = models.JSONField(null=True, help_text="The start and end of each. Null until they are found.")

    def __str__(self) -> str:
        return self.title
