"""What club players do: the points, and all that comes between them."""

from math import copysign

import numpy as np

from reelrank.records import Span
from reelrank.sample.balls import GROUND_M, Moment
from reelrank.sample.hitting import Pair
from reelrank.sample.people import Person
from reelrank.sample.rally import BASELINE_M, REACH_M, TOSS_S
from reelrank.sample.scene import POST_M
from reelrank.sample.score import Score
from reelrank.sample.truth import RallyTruth

_LEAST_GAP_S = 8.0
_SPARE_BALLS = 2


class Match:
    """Every serve begins a rally, so a fault is a rally of one stroke."""

    def __init__(self, rng: np.random.Generator, warm_up_s: float = 0) -> None:
        self.pair = Pair.at_the_baselines(rng)
        self.rallies: list[RallyTruth] = []
        self._rng, self._score, self._dead_s = rng, Score(), warm_up_s
        self._loose = [exchange.loose for exchange in self.pair.knock_up(warm_up_s)[-_SPARE_BALLS:]]
        self._second_serve = False

    @property
    def _server(self) -> Person:
        return self.pair.players[self._score.server]

    def play_point(self) -> None:
        """With all that leads up to it."""
        if not self._second_serve:
            self._gather_balls()
        self._take_places()
        ball, strokes = self._serve(), self._strokes()
        exchange = self.pair.trade(self._server, ball, strokes, self._rng.uniform(0.2, 1), serve=True)
        span = Span(ball.time_s - TOSS_S, exchange.dead_s)
        turns = sum(player.direction_changes(span) for player in self.pair.players)
        self.rallies.append(RallyTruth(span, exchange.strokes_s, turns))

        self._dead_s = exchange.dead_s
        self._loose.append(exchange.loose)
        for player in self.pair.players:
            player.head_for(player.near(1.2), player.free_s + self._rng.uniform(0.7, 1.4))
            player.stand(player.free_s + self._rng.uniform(0.1, 1.2))
        self._second_serve = strokes == 1 and not self._second_serve
        if not self._second_serve:
            self._score = self._score.after_point_for(int(self._rng.integers(2)))

    def finish(self, until_s: float) -> None:
        for player in self.pair.players:
            player.head_for((0, player.end), until_s, 1.3)
        for ball in self._loose:
            self.pair.balls.lie(ball, until_s)

    def _strokes(self) -> int:
        """As in professional tennis: a sixth are the serve alone, two thirds last at most four strokes."""
        chance = self._rng.random()
        return 1 if chance < 0.16 else 2 if chance < 0.42 else 2 + int(self._rng.geometric(0.23))

    def _gather_balls(self) -> None:
        """A ball may be left lying while the server has another. Each player fetches one at a time."""
        for player in self.pair.players:
            own = [ball for ball in self._loose if ball.place[1] * player.end > 0]
            if own and (len(self._loose) >= _SPARE_BALLS or self._rng.random() < 0.7):
                self._fetch(player, own[0])
            elif self._rng.random() < 0.6:
                player.walk(player.near(3))
        if (self._server.end < 0) != (self._score.server == self._score.near_player):
            self._change_ends()
        elif self._rng.random() < 0.06:
            # A shoelace, or a drink by the fence.
            player = self.pair.players[self._rng.integers(2)]
            player.walk((copysign(POST_M, player.place[0]), player.end * (BASELINE_M + 3)))
            player.stoop()
            player.loiter(player.free_s + self._rng.uniform(8, 20), 0.5)

    def _fetch(self, player: Person, ball: Moment) -> None:
        x, y, _ = ball.place
        far = abs(y - player.place[1]) > 6
        player.walk((x - 0.4, y), jog=self._rng.random() < (0.45 if far else 0.15))
        player.stand(ball.time_s)
        self.pair.balls.lie(ball, player.stoop())
        self._loose.remove(ball)
        if player is not self._server:
            self._pass_to_server(player)
        elif far:
            player.walk((player.place[0] / 2, player.end * 8), jog=self._rng.random() < 0.3)

    def _pass_to_server(self, player: Person) -> None:
        """Knocked over with the racquet, or thrown from near the net. It is caught after a bounce."""
        player.head_for((0, player.end * BASELINE_M), player.free_s + self._rng.uniform(0.8, 2.5), 1.3)
        ball, server = Moment(player.free_s, player.beside(REACH_M, 0.9)), self._server
        thrown = abs(player.place[1]) < 6 and self._rng.random() < 0.5
        self.pair.strike(player, ball, 1.0, 0.0 if thrown else self._rng.uniform(0.25, 0.7))
        player.stand(ball.time_s + 0.5)
        flight_s = self._rng.uniform(1.8, 2.4)
        server.loiter(ball.time_s + 0.4, 1.0)
        server.head_for(server.near(2), ball.time_s + flight_s, 2.0)
        self.pair.balls.send(ball, flight_s, server.beside(0.3, 1.0), 0.6)

    def _change_ends(self) -> None:
        rested_s = self.pair.free_s + self._rng.uniform(15, 35)
        for player in self.pair.players:
            end = player.end
            player.walk((-POST_M - 0.8, end))
            player.stoop()
            player.loiter(rested_s, 0.5)
            player.walk((-POST_M - 0.8, -2 * end))

    def _take_places(self) -> None:
        rng, server = self._rng, self._server
        receiver = self.pair.opponent(server)
        right = -server.end if self._score.from_right else server.end
        server.walk((right * rng.uniform(0.5, 1.6), server.end * (BASELINE_M + 0.2)))
        receiver.walk((-right * rng.uniform(2.3, 3.4), receiver.end * (BASELINE_M + rng.uniform(-0.5, 1))))
        # A video may begin at any moment before its first serve.
        least_s = _LEAST_GAP_S - 1.5 + rng.uniform(0, 1 if self._second_serve else 5) if self._dead_s else 2
        server.loiter(max(self.pair.free_s, self._dead_s + least_s), 0.4)

    def _serve(self) -> Moment:
        """Bounces the ball a few times and tosses it. Returns where it is struck."""
        server, balls = self._server, self.pair.balls
        ball = Moment(server.free_s, server.beside(-0.35, 0.9))
        for _ in range(self._rng.integers(2, 6)):
            down = balls.fly(
                ball, 0.25, server.beside(-0.35, GROUND_M), "bounce", self._rng.uniform(0.5, 0.9)
            )
            ball = balls.fly(down, 0.3, ball.place)
            ball = Moment(ball.time_s + self._rng.uniform(0, 0.2), ball.place)
        ball = Moment(ball.time_s + self._rng.uniform(0.5, 1.2), ball.place)
        self.pair.opponent(server).loiter(ball.time_s, 0.3)
        return balls.fly(ball, TOSS_S, server.beside(0, 2.6))


def passers_by(rng: np.random.Generator, rallies: list[RallyTruth]) -> list[Person]:
    """They walk beside the court at any time, or set out to cross behind it when a point ends."""
    people = []
    for rally in rallies:
        if rng.random() < 0.15:
            way, (side, end) = rng.random(), rng.choice((-1.0, 1.0), 2).tolist()
            if way < 0.5:
                start_s, start, stop = rally.span.end_s, (side * 16, end * 15.5), (-side * 16, end * 15.5)
            else:
                start_s = rally.span.start_s * rng.uniform(0.8, 1)
                start, stop = (side * 7.6, end * 19), (side * 7.6, -end * 19)
            people.append(Person(rng, [(start_s, *start)]))
            people[-1].walk(stop)
    return people
