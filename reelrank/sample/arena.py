"""The empty stadium as a camera sees it: stands, walls, court and net."""

import numpy as np

from reelrank.sample.camera import Camera
from reelrank.sample.canvas import HEIGHT, Canvas, Colour, Image, mixed
from reelrank.sample.palette import HAIRS, INK, SHIRTS, SKINS, STAND, WALL, WHITE, Surface
from reelrank.sample.rally import Point3
from reelrank.sample.scene import POST_M, Scene, draw_court, draw_net

_SIDE_M, _BACK_M, _FRONT_M = 9.6, 17.0, -17.0
_SIDE_WALL_M, _BACK_WALL_M = 1.0, 1.7


def draw_arena(camera: Camera, width: int, surface: Surface) -> Image:
    scene = Scene(Canvas.fine(width, HEIGHT, STAND), camera)
    _stands(scene)
    scene.floor(surface.surround, -_SIDE_M, _FRONT_M, _SIDE_M, _BACK_M)
    draw_court(scene, surface)
    _walls(scene, surface)
    draw_net(scene, surface)
    _umpire(scene, surface)
    return scene.canvas.finished()


def _seated(scene: Scene, seat: Point3, shirt: Colour, skin: Colour, hair: Colour) -> None:
    x, y, z = seat
    scene.rod(shirt, (x, y, z + 0.15), (x, y, z + 0.38), 0.42)
    head, radius = scene.camera.project((x, y, z + 0.74)), 0.125 * scene.camera.pixels_per_m(seat)
    scene.canvas.disc(head, radius, skin)
    scene.canvas.oval(head, (radius, radius), hair, arc_deg=(180, 360))


def _stands(scene: Scene) -> None:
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
                _seated(scene, (float(x) + 0.12 * chance, float(y), z), shirt, skin, hair)


def _walls(scene: Scene, surface: Surface) -> None:
    rail = mixed(WALL, WHITE, 0.22)
    left, right = (-_SIDE_M, _BACK_M), (_SIDE_M, _BACK_M)
    scene.floor(mixed(surface.surround, INK, 0.16), -_SIDE_M, _BACK_M - 1.0, _SIDE_M, _BACK_M)
    scene.face(WALL, (*left, 0), (*right, 0), (*right, _BACK_WALL_M), (*left, _BACK_WALL_M))
    scene.rod(rail, (*left, _BACK_WALL_M), (*right, _BACK_WALL_M), 0.05)
    for x in (-_SIDE_M, _SIDE_M):
        far, near = (x, _BACK_M), (x, _FRONT_M)
        scene.floor(mixed(surface.surround, INK, 0.16), x, _FRONT_M, x * 0.965, _BACK_M)
        scene.face(
            mixed(WALL, surface.court, 0.14),
            (*far, 0),
            (*near, 0),
            (*near, _SIDE_WALL_M),
            (*far, _SIDE_WALL_M),
        )
        scene.rod(rail, (*far, _SIDE_WALL_M), (*near, _SIDE_WALL_M), 0.06)
    for x, words in ((-5.6, "REELRANK"), (5.6, "SAMPLE OPEN")):
        board = (x, _BACK_M, _BACK_WALL_M / 2)
        height = 0.48 * scene.camera.pixels_per_m(board)
        scene.canvas.text(words, scene.camera.project(board), height, mixed(WALL, WHITE, 0.6))


def _umpire(scene: Scene, surface: Surface) -> None:
    x, frame = -POST_M - 1.15, mixed(WHITE, WALL, 0.25)
    scene.floor(mixed(surface.surround, INK, 0.2), x - 0.4, -0.9, x + 0.75, 0.2)
    for side in (-1, 1):
        scene.rod(frame, (x + 0.42 * side, 0, 0), (x + 0.26 * side, 0, 1.6), 0.05)
    for height in (0.4, 0.8, 1.2):
        scene.rod(frame, (x - 0.42 + height / 10, 0, height), (x + 0.42 - height / 10, 0, height), 0.035)
    _seated(scene, (x, 0, 1.85), WHITE, SKINS[1], HAIRS[1])
    scene.face(WALL, (x - 0.36, 0, 1.5), (x + 0.36, 0, 1.5), (x + 0.36, 0, 2.0), (x - 0.36, 0, 2.0))
