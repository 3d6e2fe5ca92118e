"""The empty stadium as a camera sees it: stands, walls, court and net."""

from dataclasses import dataclass

import numpy as np

from reelrank.sample.camera import Camera
from reelrank.sample.canvas import HEIGHT, Canvas, Colour, Image, mixed
from reelrank.sample.palette import COURT, HAIRS, INK, SHIRTS, SKINS, STAND, SURROUND, WALL, WHITE
from reelrank.sample.rally import BASELINE_M, DOUBLES_M, SERVICE_LINE_M, SINGLES_M, Point3

_SIDE_M, _BACK_M, _FRONT_M = 9.6, 17.0, -17.0
_SIDE_WALL_M, _BACK_WALL_M = 1.0, 1.7
_POST_M = DOUBLES_M + 0.914


@dataclass(frozen=True)
class _Scene:
    canvas: Canvas
    camera: Camera

    def face(self, colour: Colour, *corners: Point3) -> None:
        self.canvas.polygon(map(self.camera.project, corners), colour)

    def floor(self, colour: Colour, left: float, near: float, right: float, far: float) -> None:
        self.face(colour, (left, near, 0), (right, near, 0), (right, far, 0), (left, far, 0))

    def rod(self, colour: Colour, start: Point3, end: Point3, width_m: float) -> None:
        width = width_m * self.camera.pixels_per_m(start)
        self.canvas.line(self.camera.project(start), self.camera.project(end), width, colour)

    def seated(self, seat: Point3, shirt: Colour, skin: Colour, hair: Colour) -> None:
        x, y, z = seat
        self.rod(shirt, (x, y, z + 0.15), (x, y, z + 0.38), 0.42)
        head, radius = self.camera.project((x, y, z + 0.74)), 0.125 * self.camera.pixels_per_m(seat)
        self.canvas.disc(head, radius, skin)
        self.canvas.oval(head, (radius, radius), hair, arc_deg=(180, 360))


def draw_arena(camera: Camera, width: int) -> Image:
    scene = _Scene(Canvas.fine(width, HEIGHT, STAND), camera)
    _stands(scene)
    _court(scene)
    _walls(scene)
    _net(scene)
    _umpire(scene)
    return scene.canvas.finished()


def _stands(scene: _Scene) -> None:
    # The same spectators sit in the same seats in every shot.
    rng = np.random.default_rng(0)
    for row in range(9, -1, -1):
        out_m, up_m = 0.7 + 0.85 * row, 0.42 * row
        side, back = _SIDE_M + out_m, _BACK_M + out_m
        seats = [(x, back, _BACK_WALL_M - 0.1 + up_m) for x in np.arange(-side, side, 0.6)]
        seats += [(x, y, _SIDE_WALL_M - 0.2 + up_m) for y in np.arange(back, -8, -0.8) for x in (-side, side)]
        for (x, y, z), looks, chance in zip(
            seats, rng.integers(0, 40, (len(seats), 3)), rng.random(len(seats)), strict=True
        ):
            if chance < 0.93:
                dim = 0.3 + 0.035 * row + 0.15 * chance
                shirt, skin, hair = (
                    mixed(colours[pick % len(colours)], STAND, dim)
                    for colours, pick in zip((SHIRTS, SKINS, HAIRS), looks, strict=True)
                )
                scene.seated((float(x) + 0.12 * chance, float(y), z), shirt, skin, hair)


def _court(scene: _Scene) -> None:
    scene.floor(SURROUND, -_SIDE_M, _FRONT_M, _SIDE_M, _BACK_M)
    scene.floor(COURT, -DOUBLES_M, -BASELINE_M, DOUBLES_M, BASELINE_M)
    for x in (-DOUBLES_M, -SINGLES_M, SINGLES_M, DOUBLES_M):
        scene.floor(WHITE, x - 0.022, -BASELINE_M, x + 0.022, BASELINE_M)
    scene.floor(WHITE, -0.022, -SERVICE_LINE_M, 0.022, SERVICE_LINE_M)
    for end in (-1, 1):
        for y, half_m in ((BASELINE_M, DOUBLES_M), (SERVICE_LINE_M, SINGLES_M)):
            scene.floor(WHITE, -half_m, end * y - 0.05, half_m, end * y + 0.05)
        scene.floor(WHITE, -0.022, end * BASELINE_M, 0.022, end * (BASELINE_M - 0.3))


def _walls(scene: _Scene) -> None:
    rail = mixed(WALL, WHITE, 0.22)
    left, right = (-_SIDE_M, _BACK_M), (_SIDE_M, _BACK_M)
    scene.floor(mixed(SURROUND, INK, 0.16), -_SIDE_M, _BACK_M - 1.0, _SIDE_M, _BACK_M)
    scene.face(WALL, (*left, 0), (*right, 0), (*right, _BACK_WALL_M), (*left, _BACK_WALL_M))
    scene.rod(rail, (*left, _BACK_WALL_M), (*right, _BACK_WALL_M), 0.05)
    for x in (-_SIDE_M, _SIDE_M):
        far, near = (x, _BACK_M), (x, _FRONT_M)
        scene.floor(mixed(SURROUND, INK, 0.16), x, _FRONT_M, x * 0.965, _BACK_M)
        scene.face(
            mixed(WALL, COURT, 0.14), (*far, 0), (*near, 0), (*near, _SIDE_WALL_M), (*far, _SIDE_WALL_M)
        )
        scene.rod(rail, (*far, _SIDE_WALL_M), (*near, _SIDE_WALL_M), 0.06)
    for x, words in ((-5.6, "REELRANK"), (5.6, "SAMPLE OPEN")):
        board = (x, _BACK_M, _BACK_WALL_M / 2)
        height = 0.48 * scene.camera.pixels_per_m(board)
        scene.canvas.text(words, scene.camera.project(board), height, mixed(WALL, WHITE, 0.6))


def _net(scene: _Scene) -> None:
    top = [
        (float(x), 0.0, 0.914 + 0.156 * (float(x) / _POST_M) ** 2) for x in np.linspace(-_POST_M, _POST_M, 81)
    ]
    veil = _Scene(Canvas(scene.canvas.image.copy(), scene.canvas.scale), scene.camera)
    veil.face(
        mixed(COURT, INK, 0.55),
        (-_POST_M, 0, 0),
        (_POST_M, 0, 0),
        (_POST_M + 0.3, -0.7, 0),
        (0.3 - _POST_M, -0.7, 0),
    )
    veil.face(INK, *top, (_POST_M, 0, 0), (-_POST_M, 0, 0))
    scene.canvas.fade_to(veil.canvas.image, 0.32)
    for x, y, z in top:
        scene.rod(mixed(COURT, INK, 0.6), (x, y, 0), (x, y, z), 0.005)
    scene.face(WHITE, *top, *((x, y, z - 0.06) for x, y, z in reversed(top)))
    scene.rod(WHITE, (0, 0, 0), (0, 0, 0.9), 0.035)
    for x in (-_POST_M, _POST_M):
        scene.rod(INK, (x, 0, 0), (x, 0, 1.1), 0.1)


def _umpire(scene: _Scene) -> None:
    x, frame = -_POST_M - 1.15, mixed(WHITE, WALL, 0.25)
    scene.floor(mixed(SURROUND, INK, 0.2), x - 0.4, -0.9, x + 0.75, 0.2)
    for side in (-1, 1):
        scene.rod(frame, (x + 0.42 * side, 0, 0), (x + 0.26 * side, 0, 1.6), 0.05)
    for height in (0.4, 0.8, 1.2):
        scene.rod(frame, (x - 0.42 + height / 10, 0, height), (x + 0.42 - height / 10, 0, height), 0.035)
    scene.seated((x, 0, 1.85), WHITE, SKINS[1], HAIRS[1])
    scene.face(WALL, (x - 0.36, 0, 1.5), (x + 0.36, 0, 1.5), (x + 0.36, 0, 2.0), (x - 0.36, 0, 2.0))
