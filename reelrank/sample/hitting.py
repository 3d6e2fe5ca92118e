"""Two players who hit a ball to each other until one misses, in a point or in a knock-up."""

from dataclasses import dataclass, field
from math import copysign
from typing import Self

import numpy as np

from reelrank.sample.balls import GROUND_M, Balls, Moment, Noise
from reelrank.sample.people import Person
from reelrank.sample.rally import BASELINE_M, REACH_M, SINGLES_M, Hit

FENCE_M = 17.0
"""From the net."""

_SLOWEST_SHOT_S = 1.75
_REACTION_S = 0.2


@dataclass(frozen=True)
class Exchange:
    strokes_s: tuple[float, ...]
    dead_s: float
    loose: Moment
    """Where the ball comes to rest."""


@dataclass(frozen=True)
class Pair:
    rng: np.random.Generator
    players: tuple[Person, Person]
    balls: Balls = field(default_factory=Balls)

    @classmethod
    def at_the_baselines(cls, rng: np.random.Generator) -> Self:
        """The first player is at the near end."""
        near, far = (Person(rng, [(0.0, rng.uniform(-1, 1), end * (BASELINE_M + 0.5))]) for end in (-1, 1))
        return cls(rng, (near, far))

    @property
    def free_s(self) -> float:
        return max(player.free_s for player in self.players)

    def opponent(self, player: Person) -> Person:
        return self.players[player is self.players[0]]

    def strike(self, player: Person, ball: Moment, side: float, strength: float) -> None:
        player.stand(ball.time_s)
        player.hits.append(Hit(*ball, side))
        self.balls.noises.append(Noise(*ball, "racquet", strength))

    def trade(self, hitter: Person, ball: Moment, strokes: int, movement: float, *, serve: bool) -> Exchange:
        """At `movement` 0 they hit down the middle. At 1 they aim for the corners or drop it short."""
        rng, side, strokes_s = self.rng, 0.0 if serve else 1.0, []
        for stroke in range(1, strokes + 1):
            # Slices, blocks and mishits are much quieter than drives.
            self.strike(hitter, ball, side, rng.uniform(0.35, 1.0) if side else rng.uniform(0.8, 1.3))
            strokes_s.append(ball.time_s)
            other = self.opponent(hitter)
            if side:
                flight_s = rng.uniform(1.35 - 0.3 * movement, _SLOWEST_SHOT_S)
                x = float(np.clip(rng.normal(0, 0.9 + 2 * movement), -SINGLES_M, SINGLES_M))
            else:
                flight_s, x = rng.uniform(0.85, 1.2), copysign(rng.uniform(1, 4.4), -ball.place[0])
            short = side and rng.random() < 0.2 * movement
            y = other.end * (BASELINE_M + (rng.uniform(-6, -2.5) if short else rng.uniform(-0.6, 1.2)))
            side, due_s = copysign(1, x - other.place[0]), ball.time_s + flight_s

            hitter.stand(ball.time_s + 0.3)
            hitter.head_for(
                (0.3 * hitter.place[0], hitter.end * (BASELINE_M + 0.5)), due_s, 1 + 1.5 * movement
            )
            other.stand(ball.time_s + _REACTION_S)
            other.split_step(ball.time_s, 0.1 + 0.25 * movement)
            other.head_for((x - side * REACH_M, y), due_s, 4.5 if stroke < strokes else 2.5)
            if stroke < strokes:
                ball, hitter = self.balls.send(ball, flight_s, other.beside(side * REACH_M, 1.0)), other
        return Exchange(tuple(strokes_s), *self._miss(ball, flight_s, x + side, other.end))

    def _miss(self, ball: Moment, flight_s: float, x: float, far_end: float) -> tuple[float, Moment]:
        """The last shot goes into the net, or past the opponent and on to the fence."""
        if self.rng.random() < 0.35:
            dead = stopped = self.balls.fly(ball, 0.45 * flight_s, (x / 2, 0, 0.6), "net")
            rest_y = -far_end * self.rng.uniform(1, 4)
        else:
            dead = self.balls.send(ball, flight_s, (x, far_end * (BASELINE_M + 1), 1.0))
            stopped = self.balls.fly(dead, 0.5, (1.2 * x, far_end * FENCE_M, 0.4), "fence")
            rest_y = far_end * (FENCE_M - self.rng.uniform(0.7, 2.5))
        return dead.time_s, self.balls.settle(
            stopped, (stopped.place[0] + self.rng.normal(), rest_y, GROUND_M)
        )

    def knock_up(self, length_s: float) -> list[Exchange]:
        """Whoever has a ball in a pocket feeds it soon after each miss. From time 0 to `length_s`."""
        exchanges: list[Exchange] = []
        feed_s = self.rng.uniform(0.8, 1.5)
        while (room := int((length_s - feed_s) / _SLOWEST_SHOT_S)) > 0:
            for player in self.players:
                player.head_for((self.rng.normal(0, 0.6), player.end * (BASELINE_M + 0.4)), feed_s - 0.3, 1.2)
            feeder, strokes = (
                self.players[self.rng.integers(2)],
                min(2 + int(self.rng.geometric(1 / 8)), room),
            )
            exchanges.append(
                self.trade(feeder, Moment(feed_s, feeder.beside(REACH_M, 0.9)), strokes, 0, serve=False)
            )
            feed_s = exchanges[-1].dead_s + self.rng.uniform(2, 5)
        for player in self.players:
            player.loiter(length_s, 1.0)
        return exchanges
