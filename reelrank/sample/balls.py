"""The balls on one court, in play and out of it, and the noises that they make."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from reelrank.sample.canvas import BLUR_S
from reelrank.sample.rally import BOUNCE_AT, Point3, arc_height, between

GROUND_M = 0.03
NoiseKind: TypeAlias = Literal["racquet", "bounce", "net", "fence", "step"]


class Noise(NamedTuple):
    time_s: float
    place: Point3
    kind: NoiseKind
    strength: float
    """1 for a firm one of its kind."""


class Moment(NamedTuple):
    """Where a ball is, and when."""

    time_s: float
    place: Point3


@dataclass(frozen=True)
class _Arc:
    start: Moment
    end: Moment
    rise_m: float

    def at(self, time_s: float) -> Point3:
        share = max(time_s - self.start.time_s, 0) / (self.end.time_s - self.start.time_s)
        x, y, _ = between(self.start.place, self.end.place, share)
        return x, y, arc_height(self.start.place[2], self.end.place[2], self.rise_m, share)


@dataclass
class Balls:
    noises: list[Noise] = field(default_factory=list)
    _arcs_by_second: dict[int, list[_Arc]] = field(default_factory=dict)

    def fly(
        self, start: Moment, length_s: float, to: Point3, meets: NoiseKind | None = None, strength: float = 1
    ) -> Moment:
        """Under gravity, and with a noise if it `meets` something there."""
        end = Moment(start.time_s + length_s, to)
        self._keep(_Arc(start, end, 9.8 * length_s**2 / 8))
        if meets:
            self.noises.append(Noise(*end, meets, strength))
        return end

    def send(self, start: Moment, length_s: float, to: Point3, strength: float = 1) -> Moment:
        """With one bounce on the way."""
        x, y, _ = between(start.place, to, 0.76)
        bounce = self.fly(start, BOUNCE_AT * length_s, (x, y, GROUND_M), "bounce", strength)
        return self.fly(bounce, (1 - BOUNCE_AT) * length_s, to)

    def settle(self, ball: Moment, rest: Point3) -> Moment:
        """In ever smaller hops."""
        for hop_s, share in ((0.5, 0.35), (0.55, 0.5), (0.4, 0.6), (0.3, 1.0)):
            x, y, _ = between(ball.place, rest, share)
            ball = self.fly(ball, hop_s, (x, y, GROUND_M), "bounce", hop_s**2)
        return ball

    def lie(self, ball: Moment, until_s: float) -> None:
        self._keep(_Arc(ball, Moment(until_s, ball.place), 0))

    def at(self, time_s: float) -> list[tuple[Point3, Point3]]:
        """Each ball in sight, with its place a moment ago."""
        return [
            (arc.at(time_s), arc.at(time_s - BLUR_S))
            for arc in self._arcs_by_second.get(int(time_s), ())
            if arc.start.time_s <= time_s < arc.end.time_s
        ]

    def _keep(self, arc: _Arc) -> None:
        for second in range(int(arc.start.time_s), int(arc.end.time_s) + 1):
            self._arcs_by_second.setdefault(second, []).append(arc)
