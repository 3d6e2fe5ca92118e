"""The two looks at the picture: its keyframes, and then the stretches where play may be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from reelrank.crew import Crew
from reelrank.media.decode import Frame, Pixels, keyframes, passages
from reelrank.media.source import Source
from reelrank.records import Span
from reelrank.segments.court_view import may_show_play
from reelrank.segments.glances import GLANCE, SAME_VIEW_LEVELS, glance, layout_changes
from reelrank.segments.picture import Framing
from reelrank.segments.steps import STEP, STEP_S, Watched, watch
from reelrank.spans import overlapping, runs, whole

FIRST_LOOK = "Finding the court"
SECOND_LOOK = "Following the players"

LONGEST_GAP_S = 2.15
"""An ace and the moment around it could hide in a longer gap between keyframes."""

_SHORTEST_SKIMMED_S = 60.0
"""A shorter video holds too few keyframes to learn from, and is quick to decode whole."""

_MARGIN_S = 2 * STEP_S
_SELDOM = 0.01
_KEYFRAME_GAP_S = 0.95
_SHORTEST_WINDOW_S = 12.0
_MOST_WINDOWS = 16
"""The same on every machine, since the glances of a window count from its start."""


@dataclass(frozen=True)
class Stretch(Span):
    settled_s: float
    """The last likely keyframe. A cut after it leads away from the court, so decoding can stop there."""


def can_skim(source: Source) -> bool:
    """Whether a first look can rule out enough to be worth its cost."""
    gaps_s = np.diff(np.r_[0.0, source.keyframe_times_s, source.duration_s])
    hidden_s = gaps_s[gaps_s > LONGEST_GAP_S].sum()
    return bool(source.duration_s >= _SHORTEST_SKIMMED_S and hidden_s < 0.8 * source.duration_s)


def first_look(source: Source, framing: Framing, crew: Crew) -> NDArray[np.void]:
    def look(span: Span) -> NDArray[np.void]:
        glances, reached_s = [], span.start_s
        for frame in keyframes(source, span, min_gap_s=_KEYFRAME_GAP_S):
            glances.append(glance(frame.time_s, framing.picture(frame)))
            crew.advance(FIRST_LOOK, (frame.time_s - reached_s) / source.duration_s)
            reached_s = frame.time_s
        return np.array(glances, GLANCE)

    return np.concatenate(crew.map(FIRST_LOOK, look, windows(source)))


def stretches(keyframe_glances: NDArray[np.void], duration_s: float) -> list[Stretch]:
    """Every gap between keyframes that is too long, or that has a likely keyframe at either end."""
    # Where nobody cuts, play may be anywhere, however a shaky or sunlit keyframe looks.
    if len(keyframe_glances) < 2 or _seldom_cut(keyframe_glances):
        return [Stretch(0.0, duration_s, duration_s)]
    edges_s = np.r_[0.0, keyframe_glances["time_s"], duration_s].tolist()
    likely = np.r_[False, may_show_play(keyframe_glances), False]
    too_long = np.diff(edges_s) > LONGEST_GAP_S
    wanted = likely[:-1] | likely[1:] | too_long
    return [
        Stretch(edges_s[first], edges_s[last], edges_s[last if too_long[last - 1] else last - 1])
        for first, last in np.flatnonzero(np.diff(np.r_[False, wanted, False])).reshape(-1, 2)
    ]


def _seldom_cut(keyframe_glances: NDArray[np.void]) -> bool:
    return bool((layout_changes(keyframe_glances) > 2 * SAME_VIEW_LEVELS).mean() < _SELDOM)


def unwatched(steps: NDArray[np.void], duration_s: float) -> list[Stretch]:
    """What a second look with these steps has left out."""
    gaps_s = np.c_[np.r_[0.0, steps["time_s"]], np.r_[steps["since_s"], duration_s]].tolist()
    return [Stretch(start_s, end_s, end_s) for start_s, end_s in gaps_s if end_s - start_s > 2 * STEP_S]


def parts_in(chosen: Sequence[Stretch], spans: Sequence[Span]) -> list[Stretch]:
    """What the spans hold of the stretches, with a margin so that the steps reach their edges."""
    parts = [
        Span(max(each.start_s, span.start_s - _MARGIN_S), min(each.end_s, span.end_s + _MARGIN_S))
        for each in chosen
        for span in overlapping(spans, Span(each.start_s + STEP_S, each.end_s - STEP_S))
    ]
    together = map(whole, runs(parts, lambda before, after: after.start_s - before.end_s < 2 * _MARGIN_S))
    return [Stretch(part.start_s, part.end_s, part.end_s) for part in together]


def second_look(source: Source, framing: Framing, chosen: Sequence[Stretch], crew: Crew) -> Watched:
    """The steps and the glances of all the stretches, in order."""
    total_s = sum(stretch.length_s for stretch in chosen)

    def pictures(passage: Iterator[Frame]) -> Iterator[tuple[float, Pixels]]:
        for frame in passage:
            crew.advance(SECOND_LOOK, STEP_S / total_s)
            yield frame.time_s, framing.picture(frame)

    def look(window: Span) -> list[Watched]:
        # Parts run on into the next window, or a cut on the keyframe between two would go unseen.
        parts = [
            Stretch(max(s.start_s, window.start_s), min(s.end_s, window.end_s) + 2 * STEP_S, s.settled_s)
            for s in chosen
            if s.overlaps(window)
        ]
        decoded = passages(source, parts, step_s=STEP_S, rough=True)
        return [
            watch(pictures(passage), part.settled_s) for passage, part in zip(decoded, parts, strict=True)
        ]

    return joined([part for parts in crew.map(SECOND_LOOK, look, windows(source)) for part in parts])


def joined(parts: Sequence[Watched]) -> Watched:
    steps = np.concatenate([np.empty(0, STEP), *(steps for steps, _ in parts)])
    glances = np.concatenate([np.empty(0, GLANCE), *(glances for _, glances in parts)])
    return steps[np.unique(steps["time_s"], return_index=True)[1]], glances[np.argsort(glances["time_s"])]


def windows(source: Source) -> list[Span]:
    """The video in parts for separate threads, ever shorter so that the threads finish together.

    Each starts at a keyframe, so that nothing is decoded twice.
    """
    count = int(min(_MOST_WINDOWS, source.duration_s / _SHORTEST_WINDOW_S + 1))
    wanted_s = source.duration_s * (1 - np.linspace(1, 0, count + 1)[1:-1] ** 1.7)
    starts_s = np.r_[0.0, source.keyframe_times_s.clip(min=0)]
    edges_s = np.unique([0.0, *starts_s[np.searchsorted(starts_s, wanted_s) - 1], source.duration_s])
    return [Span(start_s, end_s) for start_s, end_s in pairwise(edges_s.tolist())]
