"""Reading and appending to a viewer's log."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from accounts import push
from accounts.models import User
from feedback.models import Entry
from reelrank.records import Floats
from reelrank.spans import covering_row


def append(user: User, client_id: UUID, kind: str, **values: Any) -> None:
    _, new = Entry.objects.get_or_create({"kind": kind, **values}, user=user, client_id=client_id)
    if new:
        push.notify(push.user_topic(user.pk))


def learners_topics(video_id: UUID, **signal: Any) -> list[str]:
    """Whoever learned from this video now has another taste, on their other matches too."""
    rounds = Entry.objects.filter(video=video_id, kind=Entry.Kind.ROUND).order_by()
    return list(map(push.user_topic, rounds.values_list("user", flat=True).distinct()))


def last_reset_id(user_id: int) -> int:
    """Marks, plays and rounds count only after this entry."""
    return Entry.objects.filter(user=user_id, kind=Entry.Kind.RESET).values_list("id", flat=True).last() or 0


@dataclass
class Sheet:
    """One viewer's entries on one video, as they fall on its current rallies, left out or not."""

    spans_s: Floats
    marks: dict[int, bool | None] = field(default_factory=dict)
    """The mark that stands on each row. It stays from round to round."""

    marked: set[int] = field(default_factory=set)
    played: set[int] = field(default_factory=set)
    """The rows marked, and played, in the round that is open."""

    rounds: int = 0

    def read(self, entry: Entry) -> None:
        if entry.kind == Entry.Kind.ROUND:
            self.marked, self.played, self.rounds = set(), set(), self.rounds + 1
            return
        for row in self.rows([(entry.start_s, entry.end_s)]):
            if entry.kind == Entry.Kind.MARK:
                self.marks[row] = entry.value["satisfying"]
                self.marked.add(row)
            else:
                self.played.add(row)

    def rows(self, spans_s: Iterable[Any]) -> list[int]:
        """The rows that these spans fall on. A span that falls on none waits unused."""
        found = (covering_row(self.spans_s, *span) for span in spans_s)
        return [row for row in dict.fromkeys(found) if row is not None]
