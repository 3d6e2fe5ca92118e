"""A round of feedback: the list that it shows, what the viewer said, and how it went."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from reelrank.errors import BadInput
from reelrank.models.catalogue import Catalogue
from reelrank.models.ranker import Assessment, Rallies, Ranker
from reelrank.records import Floats


@dataclass(frozen=True, eq=False)
class Feedback:
    """What a viewer did with the rallies of one video during a round."""

    video: Rallies
    marks: Mapping[int, bool | None] = field(default_factory=dict)
    """By row: whether it satisfied, or None to take an earlier mark back."""

    played: Collection[int] = ()
    shown: Collection[int] = ()
    """Its rows in the list that RA is measured on."""

    def assessed_by(self, ranker: Ranker) -> Assessment:
        """The video, once it is clear that the rest fits it."""
        if not isinstance(self.marks, Mapping):
            raise BadInput(f"Marks must map rows to True or False; got a {type(self.marks).__name__}.")
        if isinstance(self.video, Catalogue):
            raise BadInput("Marks belong to one video. Find it with the catalogue's `locate`.")
        video = ranker.assess(self.video)
        check_rows(video, (*self.marks, *self.played, *self.shown))
        for mark in self.marks.values():
            if mark not in (True, False, None):
                raise BadInput(f"A mark must be True, False or None; got {mark!r}.")
        return video


@dataclass(frozen=True)
class Round:
    ra: float | None
    """Ranking accuracy: the share of the list shown that satisfied. None if no rally passed `conf`."""

    converged: bool
    """RA moved by no more than `thres` since the session's last round."""


def has_converged(before: float | None, ra: float | None, thres: float) -> bool:
    # RA is a ratio of small integers: 19/20 - 18/20 must count as 0.05.
    return ra is not None and before is not None and abs(ra - before) <= thres + 1e-9


def check_rows(rallies: Assessment, rows: Iterable[int]) -> None:
    count = len(rallies.standard)
    for row in rows:
        if not (isinstance(row, Integral) and 0 <= row < count):
            raise BadInput(f"The video has {count} rallies, counted from 0; got row {row!r}.")


def shortlist(
    scores: Floats, m: int, conf: float, among: NDArray[np.bool_] | None = None
) -> tuple[list[int], list[int]]:
    """The rows of the top `m`, best first: those that pass `conf`, and the next best.

    Only rows that are true in `among` take part. Of two that tie, the earlier comes first.
    """
    rows = np.arange(len(scores)) if among is None else np.flatnonzero(among)
    if len(rows) > m:
        rivals = scores[rows]
        rows = rows[rivals >= np.partition(rivals, -m)[-m]]
    top: list[int] = rows[np.argsort(-scores[rows], kind="stable")[:m]].tolist()
    passing = int((scores[top] >= conf).sum())
    return top[:passing], top[passing:]
