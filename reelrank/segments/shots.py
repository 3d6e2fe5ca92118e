"""Splits what the second look saw at the cuts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reelrank.features.tracks import Track, follow, players
from reelrank.records import Floats, Span
from reelrank.segments.glances import SAME_VIEW_LEVELS, layout_distances
from reelrank.segments.jump_cuts import jump_cuts
from reelrank.segments.steps import STEP_S, plain_cuts
from reelrank.spans import rows_during

_NEARBY_STEPS = 7
_FLASH_S = 0.5
_SHORTEST_PART_S, _LONGEST_PART_S = 1.5, 30.0
_BUSY_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Shot(Span):
    steps: NDArray[np.void]
    glances: NDArray[np.void]
    """Never empty."""

    @cached_property
    def tracks(self) -> list[Track]:
        return players(follow(self.steps["time_s"], self.steps["camera"], self.steps["movers"]))

    @cached_property
    def pan(self) -> float:
        """How fast the camera moves, in picture heights a second, leaving out its briskest third."""
        # Score graphics can hold the measure at zero, but then much of the picture changes.
        pans = np.where(self.steps["changed_share"] > _BUSY_SHARE, 1.0, self.steps["pan"].clip(max=1))
        return float(np.quantile(pans, 2 / 3))

    @cached_property
    def ground(self) -> Floats:
        return np.asarray(np.median(self.glances["ground"], axis=0))

    @cached_property
    def layout(self) -> Floats:
        return np.asarray(np.median(self.glances["layout"], axis=0))

    @cached_property
    def in_sight(self) -> NDArray[np.intp]:
        """How many players are followed, at each step that has any."""
        return np.unique(np.concatenate([[], *(t.times_s for t in self.tracks)]), return_counts=True)[1]

    @cached_property
    def _followed_s(self) -> Floats:
        return np.array([track.times_s[[0, -1]] for track in self.tracks]).reshape(-1, 2)

    def steps_during(self, span: Span) -> NDArray[np.void]:
        return self.steps[rows_during(self.steps["since_s"], self.steps["time_s"], span)]

    def tracks_during(self, span: Span) -> list[Track]:
        first_s, last_s = self._followed_s.T
        return [self.tracks[row] for row in np.flatnonzero((first_s < span.end_s) & (last_s > span.start_s))]

    def shows_view_of(self, other: "Shot") -> bool:
        return bool(abs(self.layout - other.layout).mean() < SAME_VIEW_LEVELS)


def split_at_cuts(steps: NDArray[np.void], glances: NDArray[np.void], duration_s: float) -> list[Shot]:
    """Shots in order. A dissolve belongs to neither side, and a shot too short for a glance is dropped."""
    if not len(steps):
        return []
    cut = _cuts(steps)
    opens = np.r_[True, cut[:-1] | (steps["since_s"][1:] - steps["time_s"][:-1] > _FLASH_S)]
    shots: list[Shot] = []
    for run in np.split(np.arange(len(steps)), np.flatnonzero(opens)[1:]):
        own = steps[run[~cut[run]]]
        if not len(own):
            continue
        # A cut lies somewhere within its step.
        start_s = max(own["since_s"][0] - STEP_S / 2, shots[-1].end_s if shots else 0.0)
        end_s = min(own["time_s"][-1] + STEP_S / 2, duration_s)
        seen = glances[(glances["time_s"] >= own["since_s"][0]) & (glances["time_s"] <= own["time_s"][-1])]
        if not len(seen):
            continue
        if shots and _carries_on(shots[-1], start_s, seen):
            before = shots.pop()
            # A flash comes and goes. A single step is kept, to be judged as a jump cut.
            lone = steps[run[0] - 1 : run[0]]
            lone = lone[
                (lone["since_s"] == before.steps["time_s"][-1]) & (lone["time_s"] == own["since_s"][0])
            ]
            start_s, own, seen = before.start_s, np.r_[before.steps, lone, own], np.r_[before.glances, seen]
        shots.append(Shot(float(start_s), float(end_s), own, seen))
    return [part for shot in shots for part in _split_at_jumps(shot)]


def _split_at_jumps(shot: Shot) -> Iterator[Shot]:
    glanced_s = shot.glances["time_s"].copy()
    start_s, first_step, first_glance = shot.start_s, 0, 0
    jumps = np.flatnonzero(jump_cuts(shot.steps))
    # An editor cuts at every point. A lone jump in a long recording is a knock on the tripod.
    parts_s = np.diff(np.r_[shot.start_s, shot.steps["time_s"][jumps], shot.end_s])
    for step in jumps[np.minimum(parts_s[:-1], parts_s[1:]) < _LONGEST_PART_S]:
        cut_s = float(shot.steps["since_s"][step] + shot.steps["time_s"][step]) / 2
        glance = int(glanced_s.searchsorted(cut_s))
        if min(cut_s - start_s, shot.end_s - cut_s) > _SHORTEST_PART_S and first_glance < glance < len(
            glanced_s
        ):
            yield Shot(start_s, cut_s, shot.steps[first_step:step], shot.glances[first_glance:glance])
            start_s, first_step, first_glance = cut_s, step + 1, glance
    yield Shot(start_s, shot.end_s, shot.steps[first_step:], shot.glances[first_glance:])


def _cuts(steps: NDArray[np.void]) -> NDArray[np.bool_]:
    """Dissolves, and cuts between views of the same colours, stand out only from the steps around them."""
    recoloured, changed = steps["recoloured_share"], steps["changed_share"]
    sudden = (recoloured > 0.06 + 3 * _usual(recoloured)) & (changed > 0.08 + 3 * _usual(changed))
    return np.asarray(plain_cuts(steps) | sudden)


def _usual(values: Floats) -> Floats:
    """The median of the steps just before each, or of those just after, whichever is calmer."""
    padded = np.pad(values, _NEARBY_STEPS, "median")
    medians = np.median(sliding_window_view(padded, _NEARBY_STEPS), axis=1)
    return np.asarray(np.minimum(medians[: len(values)], medians[_NEARBY_STEPS + 1 :]))


def _carries_on(shot: Shot, start_s: float, glances: NDArray[np.void]) -> bool:
    """Whether the same view is back at once, as after a flash or a damaged frame."""
    same_view = layout_distances(glances[:2], shot.glances[-2:]).min() < SAME_VIEW_LEVELS
    return bool(same_view and start_s - shot.end_s < _FLASH_S)
