"""Collections, their videos, and the files that those are made of."""

import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from accounts.models import User


class Collection(models.Model):
    class Audience(models.TextChoices):
        PRIVATE = "private", "Private"
        SHARED = "shared", "Named people"
        MEMBERS = "members", "All members"

    name = models.CharField(max_length=100)
    # The command line's collections have no owner: they are the admins'.
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.PRIVATE)
    shared_with = models.ManyToManyField(User, blank=True, related_name="+")
    teaches = models.BooleanField(default=False, help_text="Its owner lets shared models train on it.")
    viewers_share = models.BooleanField(default=False, help_text="They may make public links to its clips.")

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def seen_by(self) -> str:
        if self.audience == self.Audience.PRIVATE and self.owner_id is None:
            return "Admins only"
        return self.get_audience_display()


class OutsideTheBin(models.Manager["Video"]):
    def get_queryset(self) -> models.QuerySet["Video"]:
        return super().get_queryset().filter(binned=None)


class Video(models.Model):
    """`objects` leaves out what is in the bin. A query that starts from another model does not."""

    class Mode(models.TextChoices):
        DETECT = "", "Detect it"
        BROADCAST = "broadcast", "Broadcast, with cuts"
        FIXED = "fixed", "One fixed camera"
        GENERAL = "general", "Not a racquet match"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="videos")
    title = models.CharField(max_length=255)
    mode = models.CharField(max_length=10, choices=Mode, blank=True)
    sport = models.CharField(max_length=60, blank=True, help_text="As `library.sports.sport_named` gives it.")
    event = models.CharField(max_length=100, blank=True)
    played_on = models.DateField(null=True, blank=True)
    players = models.JSONField(default=list, blank=True, help_text="Their names.")
    tags = models.JSONField(default=list, blank=True)
    is_sample = models.BooleanField(default=False)
    sample_kept = models.BooleanField(default=False, help_text="The offer to remove it was declined.")
    created = models.DateTimeField(auto_now_add=True, db_index=True)
    binned = models.DateTimeField(null=True, db_index=True, help_text="When it went to the bin.")
    binned_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    interrupted = models.JSONField(
        default=list, help_text="Kind and subject of the jobs that the bin stopped."
    )

    objects = OutsideTheBin()
    with_binned = models.Manager["Video"]()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.id])

    @property
    def folder(self) -> Path:
        return Path(settings.DATA_DIR, "videos", str(self.id))

    @property
    def source(self) -> "SourceFile":
        return self.sources.get(position=0)

    @property
    def files(self) -> list["SourceFile"]:
        return list(self.sources.order_by("position"))

    @property
    def away(self) -> str:
        """A `SourceFile.Away` if one of its files is, and otherwise empty."""
        return self.sources.exclude(away="").values_list("away", flat=True).first() or ""


class SourceFile(models.Model):
    """One of the files that make up a video, with the map from the playback clock to its timestamps."""

    class Away(models.TextChoices):
        OFFLINE = "offline"
        MISSING = "missing"
        CHANGED = "changed"

    video = models.ForeignKey(Video, models.CASCADE, related_name="sources")
    position = models.PositiveSmallIntegerField(default=0)
    location = models.TextField(db_index=True, help_text="Absolute if imported; else within the data folder.")
    name = models.CharField(
        max_length=255, blank=True, help_text="As it came, if it is stored under another."
    )
    uploader = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    size = models.BigIntegerField(null=True, db_index=True)
    modified_ns = models.BigIntegerField(
        null=True, help_text="For an upload, on the machine that it came from."
    )
    fingerprint = models.CharField(
        max_length=24, blank=True, db_index=True, help_text="When it was added or last inspected."
    )
    opening = models.CharField(max_length=24, blank=True, help_text="Of its start, which stays as it grows.")
    series = models.CharField(
        max_length=24,
        blank=True,
        db_index=True,
        help_text="The same for files that may be chapters of one video.",
    )
    chapter = models.PositiveIntegerField(default=0)
    away = models.CharField(
        max_length=10, choices=Away, blank=True, help_text="If an import is not to be had."
    )
    clock = models.JSONField(null=True)
    media_type = models.CharField(max_length=40, blank=True, help_text="Empty if it needs a playback copy.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "position"], name="one_file_per_position")]

    def __str__(self) -> str:
        return self.location

    @property
    def path(self) -> Path:
        return Path(settings.DATA_DIR, self.location)

    @property
    def in_place(self) -> bool:
        """Whether it was imported, and so is not the library's to change."""
        return not self.path.is_relative_to(settings.DATA_DIR / "videos")

    @property
    def original_name(self) -> str:
        return self.name or self.path.name
