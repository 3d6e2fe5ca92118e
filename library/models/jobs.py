"""Work for the workers."""

import uuid

from django.db import models
from django.utils import timezone

from library.models.videos import Video


class Job(models.Model):
    """Work that is waiting, running or has failed. A job that succeeds is deleted."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FAILED = "failed"

    kind = models.CharField(max_length=20)
    video = models.ForeignKey(Video, models.CASCADE, null=True, related_name="jobs")
    subject = models.CharField(max_length=80, blank=True, help_text="What it works on, if that is no video.")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    started = models.DateTimeField(null=True)
    machine = models.CharField(max_length=255, blank=True, help_text="Where it last ran.")
    stage = models.CharField(max_length=80, blank=True)
    share = models.FloatField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Job {self.id} ({self.kind})"

    @property
    def percent(self) -> int:
        return int(100 * self.share)

    @property
    def time_left_s(self) -> float | None:
        """None until enough is done to tell."""
        if self.started is None or self.share < 0.02:
            return None
        return (timezone.now() - self.started).total_seconds() * (1 - self.share) / self.share


class Worker(models.Model):
    """A worker process, as it last reported."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    machine = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    queues = models.JSONField()
    started = models.DateTimeField(auto_now_add=True)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.machine}, process {self.pid}"
