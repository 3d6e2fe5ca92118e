"""A phrase against the rallies of many videos. It needs NumPy alone, and keeps no vectors in memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

import numpy as np
from django.db.models import F, Q
from django.urls import reverse

from accounts.models import User
from library.models.words import Description
from library.words import files, upkeep
from library.words.phrases import look_up
from library.words.switch import TOPIC, is_on
from reelrank.errors import BadInput
from reelrank.records import Floats
from reelrank.search.matching import MOST_CHARACTERS, best_frames, tidied
from reelrank.search.sketch import Sketch

__all__ = ["MOST_CHARACTERS", "TOPIC", "Found", "is_on", "picture_url", "search"]

State = Literal["off", "pending", "failed", "ready"]


@dataclass(frozen=True, eq=False)
class Found:
    state: State
    similarity: Floats
    """Of the videos' rallies, end to end. NaN where one does not match."""

    moments_s: Floats
    """When the frame is that matched best."""

    message: str = ""
    undescribed: int = 0
    """How many of the videos have rallies that may not be described yet."""

    @property
    def count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.similarity)))


def search(user: User, phrase: str, videos: Mapping[UUID, Floats]) -> Found:
    """`videos` are those that the user may see, each with the (n, 2) spans of its rallies in order."""
    nothing = np.full(sum(map(len, videos.values())), np.nan)
    if not is_on():
        return Found("off", nothing, nothing)
    try:
        text = tidied(phrase)
    except BadInput as error:
        return Found("failed", nothing, nothing, str(error))

    rows = upkeep.searchable().annotate(complete=Q(revision=F("video__analysis__revision")))
    described = {row[0]: row[1:] for row in rows.values_list("video", "fingerprint", "complete")}
    undescribed = sum(
        1 for each, spans_s in videos.items() if len(spans_s) and not described.get(each, (0, 0))[1]
    )
    blocked = upkeep.failure() if undescribed else ""
    if described.keys().isdisjoint(videos):  # nor may the model be here yet, and a download is no short job
        return Found("failed" if blocked else "ready", nothing, nothing, blocked, undescribed)
    lookup = look_up(user, text)
    if not lookup.vector:
        return Found("failed" if lookup.problem else "pending", nothing, nothing, lookup.problem, undescribed)

    vector = np.frombuffer(lookup.vector, np.float32)
    sketches = (_sketch(each, described[each][0]) if each in described else None for each in videos)
    similarity, moments_s = best_frames(vector, zip(sketches, videos.values(), strict=True))
    return Found("ready", similarity, moments_s, blocked, undescribed)


def _sketch(video_id: UUID, fingerprint: str) -> Sketch | None:
    try:
        return Sketch.from_bytes(files.sketch(video_id, fingerprint).read_bytes())
    except (FileNotFoundError, BadInput):
        Description.objects.filter(pk=video_id).update(version=0)  # so that it is made again
        return None


def picture_url(video_id: UUID, moment_s: float) -> str:
    return reverse("moment_picture", args=[video_id, files.milliseconds(moment_s)])
