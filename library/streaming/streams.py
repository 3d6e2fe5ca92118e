"""A video as pieces: where its plan and its pieces lie, and what they are called."""

import json
import shutil
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self
from uuid import UUID

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from library.models import Analysis, Video
from library.streaming import cache
from reelrank.media.plan import Plan

FULL, LIGHT = "full", "light"
PLAN = "plan"

_FORMAT = 1
"""Raised whenever new pieces would not fit between stored ones."""


@dataclass(frozen=True)
class Stream:
    video_id: UUID
    fingerprint: str
    version: str

    @classmethod
    def of(cls, analysis: Analysis, version: str = FULL) -> Self:
        return cls(analysis.video_id, analysis.fingerprint, version)

    @property
    def url(self) -> str:
        return reverse("playlist", args=[self.video_id, self.fingerprint, self.version])

    @property
    def folder(self) -> Path:
        return cache.folder_of(self.video_id) / f"{self.fingerprint}-{self.version}-{_FORMAT}"

    def path(self, part: int | str) -> Path:
        """A part is a piece's number, or `PLAN`."""
        return self.folder / ("plan.json" if part == PLAN else f"{part}.ts")

    def subject(self, part: int | str) -> str:
        """Of the job that makes the part."""
        return f"{self.video_id}/{self.version}/{part}"

    def plan(self) -> Plan | None:
        try:
            return _parsed(self.path(PLAN).read_bytes())
        except (OSError, ValueError):
            return None


@lru_cache(maxsize=16)
def _parsed(stored: bytes) -> Plan:
    return Plan(**json.loads(stored))


def forget_other_footage(analysis: Analysis) -> None:
    """Drop the pieces of a file that has since been replaced."""
    current = {Stream.of(analysis, version).folder for version in (FULL, LIGHT)}
    for folder in set(cache.folder_of(analysis.video_id).glob("*/")) - current:
        shutil.rmtree(folder, ignore_errors=True)


@receiver(post_delete, sender=Video)
def _forget_video(instance: Video, **_: Any) -> None:
    transaction.on_commit(partial(shutil.rmtree, cache.folder_of(instance.pk), ignore_errors=True))
