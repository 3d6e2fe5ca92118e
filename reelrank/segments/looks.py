"""The two looks at the picture: its keyframes, and then the stretches where play may be."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from reelrank.crew import Crew
from reelrank.media.decode import Pixels, frames, keyframes
from reelrank.media.source import Source
from reelrank.records import Span
from reelrank.segments.court_view import may_show_play
from reelrank.segments.glances import GLANCE, glance
from reelrank.segments.picture import Framing
from reelrank.segments.steps import STEP_S, watch

FIRST_LOOK = "Finding the court"
SECOND_LOOK = "Following the players"

LONGEST_GAP_S = 2.15
"""An ace and the moment around it could hide in a longer gap between keyframes."""

_SHORTEST_SKIMMED_S = 60.0
"""A shorter video holds too few keyframes to learn from, and is quick to decode whole."""

_KEYFRAME_GAP_S = 0.95
_JOB_S = 40.0


def can_skim(source: Source) -> bool:
    """Whether a first look can rule out enough to be worth its cost."""
    gaps_s = np.diff(np.r_[0.0, source.keyframe_times_s, source.duration_s])
    hidden_s = gaps_s[gaps_s > LONGEST_GAP_S].sum()
    return bool(source.duration_s >= _SHORTEST_SKIMMED_S and hidden_s < 0.8 * source.duration_s)


def first_look(source: Source, framing: Framing, crew: Crew) -> NDArray[np.void]:
    def look(span: Span) -> NDArray[np.void]:
        found = keyframes(source, span, min_gap_s=_KEYFRAME_GAP_S)
        glances = np.array([glance(frame.time_s, framing.picture(frame)) for frame in found], GLANCE)
        crew.advance(FIRST_LOOK, span.length_s / source.duration_s)
        return glances

    jobs = _split(source, Span(0.0, source.duration_s), 3 * _JOB_S)
    return np.concatenate(crew.map(FIRST_LOOK, look, jobs))


def stretches(keyframe_glances: NDArray[np.void], duration_s: float) -> list[Span]:
    """Every gap between keyframes that is too long, or that has a likely keyframe at either end."""
    if len(keyframe_glances) < 2:
        return [Span(0.0, duration_s)]
    edges_s = np.r_[0.0, keyframe_glances["time_s"], duration_s]
    likely = np.r_[False, may_show_play(keyframe_glances), False]
    wanted = likely[:-1] | likely[1:] | (np.diff(edges_s) > LONGEST_GAP_S)
    turns = np.flatnonzero(np.diff(np.r_[False, wanted, False])).reshape(-1, 2)
    return [Span(start_s, end_s) for start_s, end_s in edges_s[turns].tolist() if end_s > start_s]


def second_look(
    source: Source, framing: Framing, spans: Sequence[Span], crew: Crew
) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """The steps and the glances of all the spans, in order."""
    total_s = sum(span.length_s for span in spans)

    def pictures(span: Span) -> Iterator[tuple[float, Pixels]]:
        # The extra step is the next job's first, or a cut between the two would go unseen.
        for frame in frames(source, Span(span.start_s, span.end_s + STEP_S), step_s=STEP_S, rough=True):
            crew.advance(SECOND_LOOK, STEP_S / total_s)
            yield frame.time_s, framing.picture(frame)

    jobs = [job for span in spans for job in _split(source, span, _JOB_S)]
    seen = crew.map(SECOND_LOOK, lambda job: watch(pictures(job)), jobs)
    return np.concatenate([steps for steps, _ in seen]), np.concatenate([glances for _, glances in seen])


def _split(source: Source, span: Span, job_s: float) -> list[Span]:
    """Parts for separate threads. Each starts at a keyframe, so that nothing is decoded twice."""
    times_s = source.keyframe_times_s
    times_s = times_s[(times_s > span.start_s) & (times_s < span.end_s - job_s / 4)]
    parts, firsts = np.unique((times_s - span.start_s) // job_s, return_index=True)
    edges_s = [span.start_s, *times_s[firsts[parts > 0]].tolist(), span.end_s]
    return [Span(start_s, end_s) for start_s, end_s in pairwise(edges_s)]
