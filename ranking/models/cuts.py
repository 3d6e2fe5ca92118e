"""Weak labels: what an editor kept of a video."""

from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from library.models import Entered, Job, Video


class Cut(Entered):
    """The stretches of a video that an edit of it shows. It outlasts the edit, and any new analysis."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="cuts")
    edit = models.ForeignKey(Video, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=255, help_text="Of the edit.")
    fingerprint = models.CharField(max_length=24, help_text="Of the edit's file, so that it counts once.")
    stretches = models.JSONField(null=True, help_text="The start and end of each. Null until they are found.")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.title

    @property
    def failure(self) -> str:
        if self.job:
            return self.job.error
        return "The comparison was stopped before it ended." if self.stretches is None else ""


@receiver(post_delete, sender=Cut)
def _withdraw_job(instance: Cut, **signal: Any) -> None:
    Job.objects.filter(pk=instance.job_id or 0).delete()
