"""The people and the balls of one court, ready to be filmed and heard."""

from collections.abc import Sequence

from reelrank.sample.balls import Noise
from reelrank.sample.camera import Camera
from reelrank.sample.canvas import Image
from reelrank.sample.figures import BALL_GLOW_PX, draw_figures
from reelrank.sample.hitting import Pair
from reelrank.sample.palette import Kit
from reelrank.sample.people import Body, Person


class Troupe:
    def __init__(
        self, pair: Pair, kits: Sequence[Kit], others: Sequence[Person] = (), *, across_m: float = 0
    ) -> None:
        """`kits` are the players' and then the others'. `across_m` is from the main court to this one."""
        self._balls, self._kits, self._across_m = pair.balls, kits, across_m
        self._bodies = [*map(Body, pair.players), *(Body(person, has_racquet=False) for person in others)]

    def draw(self, image: Image, camera: Camera, time_s: float, ball_glow_px: float = BALL_GLOW_PX) -> None:
        people = [
            (pose, kit)
            for body, kit in zip(self._bodies, self._kits, strict=True)
            if (pose := body.pose(time_s))
        ]
        draw_figures(image, camera.for_court_at(self._across_m), people, self._balls.at(time_s), ball_glow_px)

    def noises(self) -> list[Noise]:
        """Placed in the metres of the main court."""
        steps = [
            Noise(time_s, place, "step", min(speed / 3, 1))
            for body in self._bodies
            for time_s, place, speed in body.footfalls()
        ]
        return [
            Noise(time_s, (x + self._across_m, y, z), kind, strength)
            for time_s, (x, y, z), kind, strength in (*self._balls.noises, *steps)
        ]
