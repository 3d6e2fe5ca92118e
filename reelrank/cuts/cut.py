"""What an edit shows of a match, and which segments thereby made the cut."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reelrank.errors import BadInput
from reelrank.records import Segment, Span
from reelrank.spans import overlaps_s
from reelrank.timecode import timecode

ENOUGH_S = 3.0
"""Editors often keep only the last shots of a long rally."""

_SEAM_S = 0.5


@dataclass(frozen=True)
class Clip(Span):
    """A stretch of the match, and where the edit plays it. The two differ in length in slow motion."""

    in_edit: Span


@dataclass(frozen=True)
class Cut:
    clips: tuple[Clip, ...]
    """In the edit's order. Empty if the two videos have nothing in common."""

    @property
    def stretches(self) -> list[Span]:
        """What is shown of the match, in its order, each moment once."""
        joined: list[Span] = []
        for clip in sorted(self.clips, key=lambda clip: clip.start_s):
            if joined and clip.start_s <= joined[-1].end_s + _SEAM_S:
                joined[-1] = Span(joined[-1].start_s, max(joined[-1].end_s, clip.end_s))
            else:
                joined.append(Span(clip.start_s, clip.end_s))
        return joined

    def kept(self, segments: Iterable[Segment]) -> NDArray[np.bool_]:
        """Which of these segments made the cut."""
        showings = [[(part.start_s, part.end_s) for part in (each, *each.replays)] for each in segments]
        return made_the_cut([(each.start_s, each.end_s) for each in self.stretches], showings)


def made_the_cut(
    stretches: Sequence[Sequence[float]], showings: Iterable[Sequence[Sequence[float]]]
) -> NDArray[np.bool_]:
    """For each segment, given as its own span and its replays': is half of one shown, or `ENOUGH_S` of it?

    Spans are pairs of start and end, and the stretches do not overlap.
    """
    stretches_s = np.array(stretches, float).reshape(-1, 2)

    def shown(spans: Sequence[Sequence[float]]) -> bool:
        spans_s = np.array(spans, float)
        shown_s = overlaps_s(spans_s, stretches_s).sum(axis=1)
        return bool((shown_s >= np.minimum(np.diff(spans_s)[:, 0] / 2, ENOUGH_S)).any())

    return np.array([shown(spans) for spans in showings], bool)


def check_lengths(match_s: float, edit_s: float) -> None:
    if edit_s > match_s + 1:  # a copy differs by a few frames, and is no swap
        raise BadInput(
            f"The edit ({timecode(edit_s)}) is longer than the match ({timecode(match_s)}). Are they swapped?"
        )
