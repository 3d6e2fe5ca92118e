"""A reel as it is handed to whatever writes it. It loads no decoder."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

from reelrank.errors import BadInput
from reelrank.records import Span
from reelrank.reels.clips import Clip

_UNWRITABLE = re.compile("[\\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


@dataclass(frozen=True)
class Reel:
    clips: tuple[Clip, ...]
    scores: tuple[float, ...] = ()
    """One for each clip, or none where the reader must not see them."""

    title: str = ""
    notes: tuple[str, ...] = ()
    """What the person who asked for it should be told."""

    details: tuple[Mapping[str, str], ...] = ()
    """Further columns of a table, the same for each clip, or none."""

    def __post_init__(self) -> None:
        if not self.clips:
            raise BadInput("A reel needs at least one clip.")
        for name, each in {"scores": self.scores, "details": self.details}.items():
            if len(each) not in (0, len(self.clips)):
                raise BadInput(f"A reel of {len(self.clips)} clips needs as many {name}, or none.")
        for number, clip in enumerate(self.clips, 1):
            if not clip.frames:
                raise BadInput(f"Clip {number} holds no frame of its video.")

    @property
    def places(self) -> list[Span]:
        """Where each clip lies in the reel."""
        edges_s = accumulate((clip.shown.length_s for clip in self.clips), initial=0.0)
        return [Span(*pair) for pair in pairwise(edges_s)]

    @property
    def length_s(self) -> float:
        return self.places[-1].end_s

    @property
    def titles(self) -> list[str]:
        """Of the clips, each on one line and none empty."""
        return [one_line(clip.title) or f"Clip {number}" for number, clip in enumerate(self.clips, 1)]


def one_line(text: str) -> str:
    """Without what would start a new record of a list, or what XML and UTF-8 cannot hold."""
    return _UNWRITABLE.sub(" ", text).strip()
