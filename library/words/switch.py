"""Whether the search by words is on, and the names of its jobs."""

from library.jobs import queue
from library.models.words import SearchSwitch

DESCRIBE, PHRASE = "describe", "phrase"
EVERYTHING, FORGET = "library", "forget"
"""The jobs' subjects. None names a user or a phrase."""

TOPIC = queue.topic(PHRASE, EVERYTHING)
"""Pushed whenever a search may come out differently."""


def is_on() -> bool:
    return bool(SearchSwitch.objects.order_by("id").values_list("on", flat=True).last())
