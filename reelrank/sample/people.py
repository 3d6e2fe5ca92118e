"""People who stay in view between points: where they plan to go, and how they move to get there."""

from bisect import bisect_left
from dataclasses import dataclass, field
from math import dist, pi, sin

import numpy as np
from scipy.ndimage import gaussian_filter1d

from reelrank.records import Floats, Span
from reelrank.sample.canvas import FRAME_RATE_HZ, XY
from reelrank.sample.drift import drift
from reelrank.sample.pose import RUNNING_STRIDE_M, Pose, swing_at
from reelrank.sample.rally import Hit, Point3, count_turns

_INERTIA_S = 0.16
_STOOP_S = 1.5


@dataclass
class Person:
    """A plan that grows at its end: each action begins when the last one is over."""

    rng: np.random.Generator
    knots: list[tuple[float, float, float]]
    """A time, x and y."""

    hits: list[Hit] = field(default_factory=list)
    dips: list[tuple[float, float, float]] = field(default_factory=list)
    """The time, the length and the depth (see `Pose.stoop`) of each."""

    @property
    def free_s(self) -> float:
        return self.knots[-1][0]

    @property
    def place(self) -> XY:
        return self.knots[-1][1:]

    @property
    def end(self) -> float:
        """-1 on the near side of the net, 1 on the far one."""
        return 1.0 if self.place[1] > 0 else -1.0

    def near(self, spread_m: float) -> XY:
        across_m, along_m = self.rng.uniform(-spread_m, spread_m, 2)
        return self.place[0] + across_m, self.place[1] + along_m / 2

    def stand(self, until_s: float) -> None:
        self.head_for(self.place, until_s)

    def head_for(self, place: XY, by_s: float, top_speed: float = 4.5) -> None:
        """Stops short if the place is too far."""
        if by_s > self.free_s:
            share = min(top_speed * (by_s - self.free_s) / max(dist(self.place, place), 1e-6), 1)
            x, y = (a + (b - a) * share for a, b in zip(self.place, place, strict=True))
            self.knots.append((by_s, x, y))

    def walk(self, place: XY, *, jog: bool = False) -> None:
        """In legs of a few metres, each at its own pace and a little off the straight line."""
        legs = max(round(dist(self.place, place) / 3.5), 1)
        stops = np.linspace(self.place, place, legs + 1)[1:]
        stops[:-1] += self.rng.normal(0, 0.25, (legs - 1, 2))
        for x, y in stops.tolist():
            speed = self.rng.uniform(2.2, 3.2) if jog else self.rng.uniform(1.0, 1.7)
            self.head_for((x, y), self.free_s + dist(self.place, (x, y)) / speed)

    def loiter(self, until_s: float, spread_m: float) -> None:
        """Stands about, with a step or two now and then."""
        home = self.place
        while self.free_s < until_s:
            self.stand(min(self.free_s + self.rng.uniform(0.4, 3), until_s))
            aim = self.near(spread_m) if self.place == home else home
            self.head_for(aim, min(self.free_s + self.rng.uniform(0.6, 1.2) + spread_m, until_s), 1.2)

    def stoop(self) -> float:
        """Returns when the hand is at the ground."""
        lowest_s = self.free_s + _STOOP_S / 2
        self.dips.append((lowest_s, _STOOP_S, 1.0))
        self.stand(self.free_s + _STOOP_S)
        return lowest_s

    def split_step(self, time_s: float, depth: float) -> None:
        """The bend of the knees with which a player meets the opponent's stroke."""
        self.dips.append((time_s + 0.1, 0.5, depth))

    def beside(self, across_m: float, height_m: float) -> Point3:
        return self.place[0] + across_m, self.place[1], height_m

    def direction_changes(self, span: Span) -> int:
        return count_turns([x for time_s, x, _ in self.knots if span.start_s <= time_s <= span.end_s])


class Body:
    """Carries out a plan frame by frame, with the inertia and the sway of someone alive."""

    def __init__(self, person: Person, *, has_racquet: bool = True) -> None:
        self._hits, self._has_racquet, rng = person.hits, has_racquet, person.rng
        knots_s, *plan = np.transpose(person.knots)
        self._times_s = times_s = np.arange(knots_s[0], knots_s[-1] + 1, 1 / FRAME_RATE_HZ)
        x, y = (
            gaussian_filter1d(np.interp(times_s, knots_s, axis), _INERTIA_S * FRAME_RATE_HZ)
            + 0.03 * drift(rng, times_s, 0.9)
            for axis in plan
        )
        across, along = np.gradient(x, times_s), np.gradient(y, times_s)
        speed = np.hypot(across, along)
        stride_m = np.interp(speed, (0.5, 3.5), (0.9, RUNNING_STRIDE_M))
        stride_rad = 2 * pi * np.cumsum(speed / stride_m) / FRAME_RATE_HZ
        lean_m = np.clip(0.05 * across, -0.2, 0.2) + 0.03 * drift(rng, times_s, 0.7)
        stoop = np.zeros_like(times_s)
        for dip_s, length_s, depth in person.dips:
            stoop += depth * np.exp(-np.square(np.square(3 * (times_s - dip_s) / length_s)))
        faces_camera = np.where(np.abs(along) > 0.9, along < 0, y > 0)
        fidget_rad = 0.15 * drift(rng, times_s, 0.8)
        self._rows: Floats = np.column_stack(
            (x, y, speed, stride_rad, lean_m, stoop, faces_camera, fidget_rad)
        )

    def pose(self, time_s: float) -> Pose | None:
        """None before the plan begins and after it ends."""
        row = round((time_s - self._times_s[0]) * FRAME_RATE_HZ)
        if not 0 <= row < len(self._rows):
            return None
        x, y, speed, stride_rad, lean_m, stoop, faces_camera, fidget_rad = self._rows[row].tolist()
        next_hit = bisect_left(self._hits, time_s, key=lambda hit: hit.time_s)
        swing = swing_at(self._hits[max(next_hit - 1, 0) : next_hit + 1], time_s)
        loose_rad = fidget_rad - 0.2 * min(speed, 2) * sin(stride_rad)
        swing = swing._replace(angle_rad=swing.angle_rad + loose_rad)
        return Pose(x, y, speed, stride_rad, lean_m, swing, bool(faces_camera), stoop, self._has_racquet)

    def footfalls(self) -> list[tuple[float, Point3, float]]:
        """The time, the place and the speed of each."""
        rows = np.flatnonzero(np.diff(self._rows[:, 3] // pi))
        return [
            (time_s, (x, y, 0.0), speed)
            for time_s, (x, y, speed) in zip(
                self._times_s[rows].tolist(), self._rows[rows, :3].tolist(), strict=True
            )
        ]
