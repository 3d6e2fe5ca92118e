"""What the engine found in a video."""

import uuid
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from django.db import models
from django.urls import reverse

from library.models.videos import Video
from library.rows import row_at
from library.stretches import Stretch, as_edited
from reelrank.models.measures import Measures
from reelrank.moments import Signatures, signatures_of
from reelrank.records import ANALYSIS_VERSION, EXTRAS, FEATURES, Damage, Floats


class Analysis(models.Model):
    """A video's segments and features. A new analysis is a new row, with a new id, in place of the old.

    So is a correction. A rally's row is its place in `segments`, whether it is left out or not, so no row
    moves while the id stays.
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
    damage = models.JSONField(default=list, help_text="What could not be read of the file.")
    corrections = models.JSONField(default=list, help_text="The ids of the edits that shaped its segments.")
    redrawn = models.JSONField(default=list, help_text="Each correction, as `library.rows` takes them.")

    # These follow from the above and the video's edits. `library.edits` keeps them up to date.
    left_out = models.JSONField(default=list, help_text="The start, end and reason of each stretch.")
    count = models.PositiveIntegerField(help_text="Of the rallies that are not left out.")
    revision = models.UUIDField(default=uuid.uuid4, help_text="New when its ranking would be.")

    class Meta:
        indexes = [models.Index(fields=["revision", "video"], name="analysis_revisions")]

    def __str__(self) -> str:
        return f"Analysis of {self.video_id}"

    @property
    def folder(self) -> Path:
        """Holds `poster.jpg`, a thumbnail per segment from `0.jpg` onwards, and the observations."""
        return _folder(self.video_id, self.id)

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
    def damage_notes(self) -> list[str]:
        return [Damage(**each).note for each in self.damage]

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

    def row_at(self, start_s: float, end_s: float) -> int | None:
        """The row that an entry on this span applies to."""
        return row_at(self.spans_s, self.kept, self.redrawn, start_s, end_s)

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


class Detection(models.Model):
    """A video's segments before any correction. Stored with the first, until a new analysis."""

    id = models.UUIDField(primary_key=True, help_text="That of the analysis, whose folder is kept.")
    video = models.OneToOneField(Video, models.CASCADE, related_name="+")
    segments = models.JSONField()

    def __str__(self) -> str:
        return f"Detection of {self.video_id}"

    @classmethod
    def of(cls, analysis: Analysis) -> "Detection":
        """Unsaved, for an analysis that nobody has corrected."""
        stored = cls.objects.filter(video=analysis.video_id).first()
        return stored or cls(analysis.id, analysis.video_id, analysis.segments)

    @property
    def folder(self) -> Path:
        return _folder(self.video_id, self.id)

    @property
    def spans_s(self) -> list[tuple[float, float]]:
        return [(segment["span"][0], segment["span"][1]) for segment in self.segments]


def _folder(video_id: uuid.UUID, analysis_id: uuid.UUID) -> Path:
    return Video(id=video_id).folder / "pictures" / str(analysis_id)


@lru_cache(maxsize=8)
def _rallies(revision: uuid.UUID, analysis: Analysis) -> list[dict[str, Any]]:
    """Each click on an open match would otherwise load and parse its segments twice."""
    return as_edited(analysis.segments, analysis.stretches)
