"""Where exactly a rally begins and ends: at the toss, and when the ball is dead."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats, Span
from reelrank.segments.beat import FLIGHT_S, SWING_S
from reelrank.segments.effort import RESTING_STIR, Effort
from reelrank.segments.shots import Shot
from reelrank.segments.steps import STEP_S

SHORTEST_RALLY_S = 1.2

_CUT_AFTER_POINT_S = 4.0
_MOST_TRIMMED_S = 1.5
"""By a hit. One that lies further within the rally is not its first or last: another went unheard."""


def widened(rows: NDArray[np.intp], effort: Effort, before_s: float, after_s: float) -> NDArray[np.intp]:
    """The steps from so long before these until so long after, in which anyone moves."""
    first, last = max(rows[0] - round(before_s / STEP_S), 0), rows[-1] + round(after_s / STEP_S)
    return first + np.flatnonzero(effort.stir[first : last + 1] >= RESTING_STIR)


def rooms(shot: Shot, stretches: Sequence[tuple[int, int]]) -> list[Span]:
    """For each slice of the shot's steps, up to halfway to the next, or to the edge of the shot."""
    halfway_s = [
        float(shot.steps["since_s"][(end + start) // 2]) for (_, end), (start, _) in pairwise(stretches)
    ]
    return [Span(*edges_s) for edges_s in pairwise([shot.start_s, *halfway_s, shot.end_s])][: len(stretches)]


@dataclass(frozen=True, eq=False)
class Edges:
    """The picture is only good to a second, so the sound has the last word."""

    brisk: float
    """The effort of this video's brisk moments."""

    cheers: Sequence[Span]
    hits_s: Floats

    def trimmed(self, shot: Shot, rows: NDArray[np.intp], effort: Effort, room: Span) -> Span | None:
        """The rally that is seen in these steps, unless too short. Hits extend it only within `room`."""
        start_s, end_s = float(shot.steps["since_s"][rows[0]]), float(shot.steps["time_s"][rows[-1]])
        start_s = shot.start_s if start_s - shot.start_s < 2 * STEP_S else start_s
        end_s = shot.end_s if shot.end_s - end_s < 2 * STEP_S else end_s
        if end_s - start_s < SHORTEST_RALLY_S:
            return None
        seen = Span(start_s, end_s)
        struck = self._struck(seen)
        # Players run on after the ball is dead, but not as hard.
        fought_s = shot.steps["time_s"][rows[effort.work[rows] > 0.8 * self.brisk]].max(initial=start_s)
        end_s = max(self._cheered_s(seen) or struck.end_s, float(fought_s))
        heard = Span(max(struck.start_s, room.start_s), min(end_s, room.end_s))
        return heard if heard.length_s >= SHORTEST_RALLY_S else seen

    def _struck(self, seen: Span) -> Span:
        hits_s = self.hits_s[slice(*self.hits_s.searchsorted((seen.start_s - 0.3, seen.end_s)))].tolist()
        if not hits_s:
            return seen
        start_s, end_s = hits_s[0] - SWING_S, hits_s[-1] + FLIGHT_S
        return Span(
            start_s if start_s < seen.start_s + _MOST_TRIMMED_S else seen.start_s,
            end_s if end_s > seen.end_s - _MOST_TRIMMED_S else seen.end_s,
        )

    def _cheered_s(self, seen: Span) -> float | None:
        """The crowd answers the last shot at once, or in its excitement sooner."""
        least_s = max(seen.length_s - _CUT_AFTER_POINT_S, 0.7 * seen.length_s, SHORTEST_RALLY_S)
        answers = (c for c in self.cheers if seen.start_s + least_s < c.start_s < seen.end_s <= c.end_s)
        return next((cheer.start_s for cheer in answers), None)
