"""The play of one point. Metres from the middle of the net: x across, y away from the camera, z up.

Times count from the serve.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import copysign, hypot
from typing import TypeAlias

import numpy as np

Point3: TypeAlias = tuple[float, float, float]

BASELINE_M, SERVICE_LINE_M, SINGLES_M, DOUBLES_M = 11.885, 6.4, 4.115, 5.485
TOSS_S = 0.7
REACH_M = 0.95
"""How far beside the body the racquet meets the ball."""

_LEAST_RUN_M = 0.5
BOUNCE_AT = 0.68
"""The share of a shot's time that passes before it bounces."""


@dataclass(frozen=True)
class Hit:
    time_s: float
    ball: Point3
    side: float
    """Which way the racquet points along x: -1 or 1, and 0 overhead."""


@dataclass(frozen=True)
class Route:
    """One player's part in a rally."""

    end: float
    """-1 at the near end, 1 at the far one."""

    times_s: tuple[float, ...]
    places: tuple[tuple[float, float], ...]
    hits: tuple[Hit, ...]

    def at(self, time_s: float) -> tuple[float, float, float, float]:
        """x, y, the speed in metres a second, and the metres run so far."""
        leg = min(max(bisect_right(self.times_s, time_s) - 1, 0), len(self.places) - 2)
        length_s = self.times_s[leg + 1] - self.times_s[leg]
        share = min(max((time_s - self.times_s[leg]) / length_s, 0.0), 1.0)
        eased = share * share * (3 - 2 * share)
        legs_m = [hypot(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(self.places[: leg + 2])]
        (x0, y0), (x1, y1) = self.places[leg : leg + 2]
        speed = legs_m[-1] / length_s * 6 * share * (1 - share)
        return x0 + (x1 - x0) * eased, y0 + (y1 - y0) * eased, speed, sum(legs_m[:-1]) + legs_m[-1] * eased

    def direction_changes(self, until_s: float) -> int:
        legs = sum(time_s < until_s for time_s in self.times_s[:-1])
        return count_turns([x for x, _ in self.places[: legs + 1]])


def count_turns(across_m: Sequence[float]) -> int:
    """How often someone who runs from each of these places to the next turns round."""
    steps_m = np.diff(across_m)
    return int(np.count_nonzero(np.diff(np.sign(steps_m[np.abs(steps_m) > _LEAST_RUN_M]))))


@dataclass(frozen=True)
class Rally:
    server: Route
    receiver: Route
    flight: tuple[Hit, ...]
    """Every stroke, and last the place where the winner passes its opponent."""

    @property
    def strokes(self) -> tuple[Hit, ...]:
        return self.flight[:-1]

    @property
    def dead_s(self) -> float:
        return self.flight[-1].time_s

    def bounces_s(self) -> list[float]:
        return [a.time_s + BOUNCE_AT * (b.time_s - a.time_s) for a, b in pairwise(self.flight)]

    def ball(self, time_s: float) -> Point3 | None:
        x, y, top = self.flight[0].ball
        if time_s < -TOSS_S:
            return x - 0.3, y, 0.05 + 0.95 * abs(float(np.cos((time_s + TOSS_S) * 4.5)))
        if time_s < 0:
            share = 1 + time_s / TOSS_S
            return x - 0.3 * (1 - share), y, arc_height(1.0, top, 1.0, share)
        if time_s > self.dead_s + 0.25:
            return None
        shot = min(bisect_right(self.flight, time_s, key=lambda hit: hit.time_s), len(self.flight) - 1)
        start, end = self.flight[shot - 1], self.flight[shot]
        share = (time_s - start.time_s) / (end.time_s - start.time_s)
        if share < BOUNCE_AT:
            height = arc_height(start.ball[2], 0.03, 0.3 if shot == 1 else 1.35, share / BOUNCE_AT)
        else:
            height = arc_height(0.03, end.ball[2], 0.3, (share - BOUNCE_AT) / (1 - BOUNCE_AT))
        # The ball slows as it flies, so that it bounces deep.
        way = share * (1.25 - 0.25 * share) if shot > 1 else share
        x, y, _ = between(start.ball, end.ball, way)
        return x, y, max(height, 0.03)


def between(start: Point3, end: Point3, share: float) -> Point3:
    x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return x, y, z


def arc_height(start: float, end: float, rise: float, share: float) -> float:
    return start + (end - start) * share + 4 * rise * share * (1 - share)


def play_rally(
    rng: np.random.Generator, strokes: int, movement: float, server_end: float, right: bool
) -> Rally:
    """At `movement` 0 the players trade shots where they stand. At 1 they run from corner to corner."""
    ends = (server_end, -server_end)
    serve_x = -server_end * (0.9 if right else -0.9)
    starts = ((serve_x, ends[0] * (BASELINE_M + 0.25)), (-3.0 * serve_x, ends[1] * (BASELINE_M + 0.7)))
    routes = [[(0.0, start)] for start in starts]
    flight = [Hit(0.0, (serve_x, ends[0] * BASELINE_M, 2.75), 0.0)]

    for stroke in range(1, strokes + 1):
        route, end = routes[stroke % 2], ends[stroke % 2]
        struck_s = flight[-1].time_s
        time_s = struck_s + (0.85 if stroke == 1 else rng.uniform(1.12, 1.3) - 0.15 * movement)
        x = route[-1][1][0]
        if stroke > 1:
            # A player who is being moved about goes back to the middle after each stroke.
            x *= 1 - 0.85 * movement
            route.append((struck_s + 0.1, (x, end * (BASELINE_M + 0.6))))
        if stroke == 1:
            target_x = x + rng.uniform(-1, 1) * (0.3 + movement)
        elif rng.random() < 0.15 + movement:
            target_x = copysign(rng.uniform(1.2, 1.7) + 2.3 * movement, x if rng.random() < 0.6 else -x)
        else:
            target_x = x + rng.uniform(-0.4, 0.4)
        y = end * (BASELINE_M + rng.uniform(0.2, 0.9) - rng.uniform(0, 2.8) * movement)
        side = copysign(1, target_x - x)
        if stroke < strokes:
            route.append((time_s, (target_x, y)))
            flight.append(Hit(time_s, (target_x + side * REACH_M, y - 0.3 * end, 1.0), side))
        else:
            ball_x = copysign(4.2, -x if stroke > 1 else x)
            route.append((time_s + 0.1, (x + (ball_x - x) * (0.25 + 0.3 * movement), y)))
            flight.append(Hit(time_s, (ball_x, end * (BASELINE_M + 2), 1.0), 0.0))

    def finished(player: int) -> Route:
        route, dead_s = routes[player], flight[-1].time_s
        x, y = route[-1][1]
        route += [(dead_s + 0.3, (x, y)), (dead_s + 3.3, (x * 0.85, y + ends[player] * 1.2))]
        times_s, places = zip(*route, strict=True)
        return Route(ends[player], times_s, places, tuple(flight[player:-1:2]))

    return Rally(finished(0), finished(1), tuple(flight))
