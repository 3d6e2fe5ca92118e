"""Folders whose videos are read where they lie."""

import os
from datetime import timedelta

from django.db import models
from django.utils import timezone

from library.models.videos import Collection


class Folder(models.Model):
    """The one with no path stands for the imported files that lie in no other."""

    class Mode(models.TextChoices):
        WATCH = "watch", "Watched"
        IMPORT = "import", "Being imported"
        KEEP = "keep", "Imported once"

    REST = timedelta(minutes=1)
    """Between two scans, unless it is watched."""

    path = models.TextField(unique=True, blank=True)
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="+")
    sport = models.CharField(max_length=60, blank=True)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.KEEP)
    due = models.DateTimeField(default=timezone.now, help_text="When it is next scanned.")
    scanned = models.DateTimeField(null=True)
    problem = models.TextField(blank=True, help_text="Why it is offline, if it is.")
    counts = models.JSONField(default=dict, help_text="Of its files at the last scan, by what they are.")

    def __str__(self) -> str:
        return self.path or "Files imported one by one"

    @property
    def prefix(self) -> str:
        return self.path and self.path.removesuffix(os.sep) + os.sep


class Skipped(models.Model):
    """A file that is not in the library, and why. It is left alone for as long as it stays the same."""

    class Why(models.TextChoices):
        COPYING = "copying"
        DUPLICATE = "duplicate"
        DELETED = "deleted"
        UNUSABLE = "unusable"
        UNREADABLE = "unreadable"

    location = models.TextField(unique=True)
    why = models.CharField(max_length=10, choices=Why)
    note = models.TextField()
    size = models.BigIntegerField(null=True)
    modified_ns = models.BigIntegerField(null=True)
    fingerprint = models.CharField(max_length=24, blank=True, db_index=True)
    blanks = models.PositiveSmallIntegerField(default=0, help_text="How many of its samples are all zeros.")
    since = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.location
