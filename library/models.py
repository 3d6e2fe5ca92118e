import uuid
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from library.stretches import Stretch, as_edited
from reelrank.models.measures import Measures
from reelrank.moments import Signatures, signatures_of
from reelrank.records import ANALYSIS_VERSION, EXTRAS, FEATURES, Floats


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

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def seen_by(self) -> str:
        if self.audience == self.Audience.PRIVATE and self.owner_id is None:
            return "Admins only"
        return self.get_audience_display()


class Video(models.Model):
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
    is_sample = models.BooleanField(default=False)
    sample_kept = models.BooleanField(default=False, help_text="The offer to remove it was declined.")
    created = models.DateTimeField(auto_now_add=True, db_index=True)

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


class SourceFile(models.Model):
    """One of the files that make up a video, with the map from the playback clock to its timestamps."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="sources")
    position = models.PositiveSmallIntegerField(default=0)
    location = models.TextField(db_index=True, help_text="Absolute if imported; else within the data folder.")
    fingerprint = models.CharField(max_length=24, blank=True, help_text="When it was last inspected.")
    clock = models.JSONField(null=True)
    media_type = models.CharField(max_length=40, blank=True, help_text="Empty if it needs a playback copy.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "position"], name="one_file_per_position")]

    def __str__(self) -> str:
        return self.location

    @property
    def path(self) -> Path:
        return Path(settings.DATA_DIR, self.location)


class Analysis(models.Model):
    """A video's segments and features. A new analysis is a new row, with a new id, in place of the old.

    A rally's row is its place in `segments`, whether it is left out or not, so that edits move no row.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    video = models.OneToOneField(Video, models.CASCADE, related_name="analysis")
    version = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=24, help_text="Of the file that was analysed.")
    mode = models.CharField(max_length=10)
    mode_detected = models.BooleanField(default=True, help_text="Or else chosen by a user.")
    imported = models.BooleanField(default=False, help_text="Its spans were given, and not found.")
    duration_s = models.FloatField()
    segments = models.JSONField(help_text="In the order of play: span, playback span, replays, features.")
    breaks = models.JSONField(default=list, help_text="As found: the start, end and kind of each.")

    # These follow from the above and the video's edits. `library.edits` keeps them up to date.
    left_out = models.JSONField(default=list, help_text="The start, end and reason of each stretch.")
    count = models.PositiveIntegerField(help_text="Of the rallies that are not left out.")
    revision = models.UUIDField(default=uuid.uuid4, db_index=True, help_text="New when its ranking would be.")

    def __str__(self) -> str:
        return f"Analysis of {self.video_id}"

    @property
    def folder(self) -> Path:
        """Holds `poster.jpg`, a thumbnail per segment from `0.jpg` onwards, and the observations."""
        return Video(id=self.video_id).folder / "pictures" / str(self.id)

    @property
    def playback_copy(self) -> Path:
        return self.video.folder / f"playback-{self.fingerprint}.mp4"

    @cached_property
    def stream_url(self) -> str:
        return f"{reverse('stream', args=[self.video_id])}?file={self.fingerprint}"

    @cached_property
    def pictures_url(self) -> str:
        return reverse("picture", args=[self.video_id, self.id, "poster"]).removesuffix("poster.jpg")

    @property
    def noun(self) -> str:
        """The singular and the plural, as the `pluralize` filter takes them."""
        return "segment,segments" if self.mode == Video.Mode.GENERAL else "rally,rallies"

    @property
    def outdated(self) -> bool:
        return self.version < ANALYSIS_VERSION

    @property
    def stretches(self) -> list[Stretch]:
        return [Stretch(*each) for each in self.left_out]

    @cached_property
    def rallies(self) -> list[dict[str, Any]]:
        """Every segment, as pages show and play it. Shared between requests, so never changed."""
        return _rallies(self.revision, self)

    @cached_property
    def kept(self) -> list[int]:
        """The rows that are ranked, counted and learned from."""
        return [row for row, rally in enumerate(self.rallies) if "left_out" not in rally]

    @cached_property
    def spans_s(self) -> Floats:
        """Of every row."""
        return np.array([rally["span"] for rally in self.rallies], float).reshape(-1, 2)

    @cached_property
    def signatures(self) -> Signatures:
        """Of the rows that are kept, for `top_moments`."""
        return signatures_of(bytes.fromhex(self.rallies[row].get("signature", "")) for row in self.kept)

    @cached_property
    def measures(self) -> Measures:
        """Of the rows that are kept."""

        def table(key: str, names: tuple[str, ...]) -> Floats:
            rows = [[self.rallies[row][key][name] for name in names] for row in self.kept]
            return np.array(rows, float).reshape(-1, len(names))

        return Measures(table("features", FEATURES), table("extras", EXTRAS))


@lru_cache(maxsize=8)
def _rallies(revision: uuid.UUID, analysis: Analysis) -> list[dict[str, Any]]:
    """Each click on an open match would otherwise load and parse its segments twice."""
    return as_edited(analysis.segments, analysis.stretches)


class Upload(models.Model):
    """A file on its way in. It becomes the video with the same id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    title = models.CharField(max_length=255)
    size = models.BigIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    @property
    def path(self) -> Path:
        return Video(id=self.id).folder / "upload"


class Job(models.Model):
    """Work that is waiting, running or has failed. A job that succeeds is deleted."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FAILED = "failed"

    kind = models.CharField(max_length=20)
    video = models.ForeignKey(Video, models.CASCADE, null=True, related_name="jobs")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    started = models.DateTimeField(null=True)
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


class Entered(models.Model):
    """Something that a person entered. Rows are only ever appended; the latest speaks.

    A row holds a span of time and no key to a segment, so that it outlives a new analysis.
    """

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    client_id = models.UUIDField(help_text="Made by the client, so that a row sent twice counts once.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "client_id"], name="%(class)s_counts_once")]


class Edit(Entered):
    """A stretch that is left out or restored for everyone, or the undoing of that."""

    class Kind(models.TextChoices):
        EXCLUDE = "exclude"
        RESTORE = "restore"
        UNDO = "undo"

    kind = models.CharField(max_length=10, choices=Kind)
    video = models.ForeignKey(Video, models.CASCADE, related_name="edits")
    start_s = models.FloatField()
    end_s = models.FloatField()
    undoes = models.UUIDField(null=True, help_text="The `client_id` of the edit that no longer counts.")

    def __str__(self) -> str:
        return f"{self.kind} {self.start_s} to {self.end_s} s"


class Segmentation(Entered):
    """The spans that are a video's segments from now on, or a return to detecting them."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="segmentations")
    spans_s = models.JSONField(null=True, help_text="The start and end of each, in order. Null: detect them.")

    def __str__(self) -> str:
        return f"{len(self.spans_s)} spans" if self.spans_s else "Detect the segments"
