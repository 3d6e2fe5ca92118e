"""A study, with its own copies of all that it rests on, and its own log."""

import uuid
from functools import cached_property

import safetensors.numpy
from django.db import models
from django.urls import reverse

from accounts.models import User
from library.models import Entered, Video
from reelrank.experiments import Protocol
from reelrank.models.held_out import Rated
from reelrank.models.measures import Measures
from reelrank.records import Floats


class Study(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=80, unique=True)
    creator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    closed = models.DateTimeField(null=True)

    seed = models.PositiveBigIntegerField()
    method = models.CharField(max_length=10)
    m = models.PositiveSmallIntegerField()
    conf = models.FloatField()
    thres = models.FloatField()

    copied = models.CharField(
        max_length=40, blank=True, help_text="The model's name. Empty if it trains one."
    )
    ranker = models.BinaryField(null=True, help_text="`Ranker.to_bytes`; null until it is trained.")
    caveat = models.TextField(blank=True, help_text="Why its figures may mislead.")
    report = models.JSONField(null=True, help_text="Null until its job has run.")
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.id])

    @property
    def protocol(self) -> Protocol:
        return Protocol(self.m, self.conf, self.thres, self.seed)

    @property
    def is_open(self) -> bool:
        return self.report is not None and not self.closed

    @property
    def topic(self) -> str:
        return f"study.{self.id}"

    @property
    def rounds_topic(self) -> str:
        """Apart, so that one participant's round redraws no other's page."""
        return f"{self.topic}.rounds"


class StudyVideo(models.Model):
    """One video as it stood when the study was made. Its rows are the rallies that were kept then."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="parts")
    video = models.ForeignKey(Video, models.PROTECT, related_name="+")
    trains = models.BooleanField()
    fingerprint = models.CharField(max_length=24, help_text="Of the file that its times refer to.")
    rallies = models.PositiveIntegerField()
    scored = models.PositiveIntegerField()
    data = models.BinaryField(help_text="Spans, features and labels, as safetensors.")
    tested = models.BinaryField(null=True, help_text="`Tested.to_bytes`, for a test video.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "video"], name="once_in_a_study")]

    def __str__(self) -> str:
        return f"the study “{self.study}”"

    @cached_property
    def arrays(self) -> dict[str, Floats]:
        return safetensors.numpy.load(bytes(self.data))

    @property
    def rated(self) -> Rated:
        """It holds the features of the paper's three subspaces, and nothing that a fourth could use."""
        own = self.arrays
        return Rated(Measures(own["features"], own["extras"]), own["truth"], own["raters"])


class Participant(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    user = models.ForeignKey(User, models.PROTECT, related_name="participations")
    number = models.PositiveIntegerField(help_text="With the seed, it gives their order of the videos.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="takes_part_once")]

    def __str__(self) -> str:
        return f"Participant {self.number} of “{self.study}”"


class StudyEntry(Entered):
    """One line of a participant's log. It can name a row, since a study's rows never change."""

    class Kind(models.TextChoices):
        MARK = "mark"  # value: {"row", "satisfying"}
        # value: the rows "passing" and "next_best" as shown, their "marks" as pairs, the round's
        # "figures", and the "ending": "converged", "content", or "" if another round follows.
        ROUND = "round"

    part = models.ForeignKey(StudyVideo, models.CASCADE, related_name="entries")
    kind = models.CharField(max_length=10, choices=Kind)
    value = models.JSONField()

    def __str__(self) -> str:
        return f"{self.kind} {self.client_id}"
