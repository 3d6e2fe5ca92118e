"""Work for the workers."""

import uuid

from django.db import models
from django.utils import timezone

from accounts import outages
from library.models.videos import Video

CANCELLED = "It was cancelled."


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
    crashes = models.PositiveSmallIntegerField(default=0, help_text="The attempts that it ended itself.")
    hungry = models.BooleanField(default=False, help_text="This attempt has taken much of the memory.")
    room_bytes = models.BigIntegerField(null=True, help_text="It waits until the disk has this much free.")
    worker = models.UUIDField(null=True, help_text="The one that last ran it.")
    lease_until = models.DateTimeField(null=True)
    started = models.DateTimeField(null=True)
    first_started = models.DateTimeField(null=True, help_text="When the first of its attempts did.")
    machine = models.CharField(max_length=255, blank=True, help_text="Where it last ran.")
    stage = models.CharField(max_length=80, blank=True)
    share = models.FloatField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Job {self.id} ({self.kind})"

    @property
    def cancelled(self) -> bool:
        return self.error == CANCELLED

    @property
    def waits_for_room(self) -> bool:
        """Its row cannot say so while the database has no room either."""
        if self.state == self.State.QUEUED and self.room_bytes is not None:
            return True
        return self.state != self.State.FAILED and outages.is_full()

    @property
    def percent(self) -> int:
        return int(100 * self.share)

    @property
    def time_left_s(self) -> float | None:
        """None until enough is done to tell."""
        if self.started is None or self.share < 0.02:
            return None
        return (timezone.now() - self.started).total_seconds() * (1 - self.share) / self.share


class Leftover(models.Model):
    """A video's folder that a deleted row pointed into. The row outlasts a kill, and the folder then goes."""

    folder = models.UUIDField()

    def __str__(self) -> str:
        return f"Leftover {self.folder}"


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
