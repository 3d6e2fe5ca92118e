"""Reels, the files that are made of them, and the links that open those."""

import secrets
import uuid
from pathlib import Path
from typing import NamedTuple, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from library.models.entered import Entered
from reelrank.reels.render.options import MAX_TITLE_LENGTH


def uploads_root() -> Path:
    return Path(settings.DATA_DIR, "reels", "uploads")


def outputs_root() -> Path:
    return Path(settings.DATA_DIR, "reels", "outputs")


class Clip(NamedTuple):
    """It holds a span of time and no key to a rally, so that it outlives corrections and analyses."""

    key: str
    """Names it within its reel, wherever another tab has moved it. It gives nothing away."""

    video: str
    start_s: float
    end_s: float

    @classmethod
    def of(cls, video_id: uuid.UUID, start_s: float, end_s: float) -> Self:
        return cls(secrets.token_hex(6), str(video_id), round(start_s, 4), round(end_s, 4))

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s


class Reel(models.Model):
    class Order(models.TextChoices):
        MATCH = "match", "In match order"
        COUNTDOWN = "countdown", "As a countdown to the best"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    rows = models.JSONField(default=list, help_text="Its clips, in order.")
    listed = models.BooleanField(default=True, help_text="Or else it was made only to share one rally.")
    changed = models.DateTimeField(auto_now=True)

    query = models.TextField(blank=True, help_text="The rally filter that it was chosen from.")
    target_s = models.FloatField(null=True, help_text="None for all of the play, or for clips added by hand.")
    order = models.CharField(max_length=10, choices=Order, default=Order.MATCH)

    options = models.JSONField(default=dict, help_text="As `reels.forms.OptionsForm` cleans them.")
    uploads = models.JSONField(default=dict, help_text="The name and the stored file of its music and logo.")
    originals = models.CharField(max_length=500, blank=True, help_text="A folder on its owner's machine.")

    class Meta:
        ordering = ["-changed", "id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("reel", args=[self.id])

    @property
    def clips(self) -> list[Clip]:
        return [Clip(*row) for row in self.rows]

    @property
    def folder(self) -> Path:
        return uploads_root() / str(self.id)

    @property
    def topic(self) -> str:
        return f"reel.{self.id}"


class Step(Entered):
    """One change to a reel's clips."""

    reel = models.ForeignKey(Reel, models.CASCADE, related_name="steps")
    before = models.JSONField(null=True, help_text="What an undo puts back. None if there is no undoing it.")


class Output(models.Model):
    """A file of a reel as that stood. It never changes: an edited reel needs another."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    reel = models.ForeignKey(Reel, models.CASCADE, related_name="outputs")
    kind = models.CharField(max_length=10, help_text="A key of `reels.formats.FORMATS`.")
    recipe = models.JSONField(help_text="All that its job needs.")
    digest = models.CharField(max_length=64, help_text="Of the recipe.")
    videos = models.JSONField(help_text="The ids of those that it shows.")
    size = models.BigIntegerField(null=True, help_text="In bytes. None until it is made.")
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)
    used = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reel", "kind", "digest"], name="output_made_once")]

    def __str__(self) -> str:
        return f"Output {self.id}"

    @property
    def subject(self) -> str:
        """Of its job."""
        return f"{self.reel_id}/{self.id}"

    @property
    def folder(self) -> Path:
        return outputs_root() / str(self.id)

    @property
    def path(self) -> Path:
        return self.folder / "file"

    @property
    def poster(self) -> Path:
        return self.folder / "poster.jpg"

    @property
    def size_mb(self) -> float:
        return (self.size or 0) / 10**6

    @property
    def ready(self) -> bool:
        return self.size is not None and self.path.is_file()


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Share(models.Model):
    """A link that opens one rendered file with no account."""

    class Ending(models.TextChoices):
        REVOKED = "revoked", "Revoked"
        EXPIRED = "expired", "Expired"
        LAPSED = "lapsed", "Ended, since a video in it may no longer be shared"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    reel = models.ForeignKey(Reel, models.CASCADE, related_name="shares")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    shown = models.ForeignKey(Output, models.SET_NULL, null=True, related_name="shown_by")
    coming = models.ForeignKey(
        Output, models.SET_NULL, null=True, related_name="awaited_by", help_text="Shown once it is rendered."
    )
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True)
    ended = models.CharField(max_length=10, choices=Ending, blank=True)

    class Meta:
        ordering = ["-created", "id"]

    def __str__(self) -> str:
        return self.title

    @property
    def url(self) -> str:
        return f"{settings.PUBLIC_URL}{reverse('shared', args=[self.token])}"
