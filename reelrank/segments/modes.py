"""Detects how a video was filmed, and finds its segments in the way that suits it."""

from collections.abc import Sequence

import numpy as np

from reelrank.records import Mode, Span
from reelrank.segments.court_view import height_of_view, marking
from reelrank.segments.shots import Shot
from reelrank.segments.subjects import Recognise
from reelrank.spans import runs, whole

_LONGEST_BROADCAST_SHOT_S = 120.0
_LONGEST_RALLY_S = 45.0
_LONGEST_BLOCKED_S = 4.0
_SAMPLES = 6
_SURELY_OTHER = 0.85
"""One sample that surely shows a racquet sport is enough. The model often takes a close-up of one for another
sport, and hardly ever the reverse.
"""

_LEAST_MARKED_SHARE = 0.2


def detect_mode(shots: Sequence[Shot], court: Sequence[Shot], duration_s: float, subject: Recognise) -> Mode:
    """A court that stays in view is `fixed`, unless it is one rally from a gantry."""
    if not court:
        return "general" if _shows_something_else(shots, duration_s, subject) else "broadcast"
    lengths_s = np.array([whole(run).length_s for run in runs(court, _keeps_view)])
    if lengths_s[lengths_s > _LONGEST_BROADCAST_SHOT_S].sum() > 0.7 * whole(court).length_s:
        return "fixed"
    low = np.median(height_of_view(np.concatenate([shot.glances for shot in court]))) < 0.3
    unbroken = lengths_s.max() > 0.9 * duration_s
    return (
        "fixed" if unbroken and (low or (len(court) == 1 and duration_s > _LONGEST_RALLY_S)) else "broadcast"
    )


def _keeps_view(before: Shot, shot: Shot) -> bool:
    """Someone who passes the lens, or an editor's jump cut, breaks the shot but not the view."""
    return shot.start_s - before.end_s <= _LONGEST_BLOCKED_S and shot.shows_view_of(before)


def _shows_something_else(shots: Sequence[Shot], duration_s: float, subject: Recognise) -> bool:
    """A racquet sport without live play, such as a reel of close-ups, is not something else."""
    if not shots:
        return False
    parts = Span(0.0, duration_s).split(duration_s / _SAMPLES)
    subjects = [seen for part in parts if (seen := subject(part))]
    if subjects:
        return bool(np.mean([seen.other for seen in subjects]) > _SURELY_OTHER)
    glances = np.concatenate([shot.glances for shot in shots])
    return bool((marking(glances) > 0.3).mean() < _LEAST_MARKED_SHARE) and any(shot.tracks for shot in shots)
