"""Shapes placed in metres, and the court and net that every venue has."""

from dataclasses import dataclass

import numpy as np

from reelrank.sample.camera import Camera
from reelrank.sample.canvas import Canvas, Colour, mixed
from reelrank.sample.palette import INK, WHITE, Surface
from reelrank.sample.rally import BASELINE_M, DOUBLES_M, SERVICE_LINE_M, SINGLES_M, Point3

POST_M = DOUBLES_M + 0.914


@dataclass(frozen=True)
class Scene:
    canvas: Canvas
    camera: Camera

    def face(self, colour: Colour, *corners: Point3) -> None:
        if seen := self.camera.clipped(corners):
            self.canvas.polygon(map(self.camera.project, seen), colour)

    def floor(self, colour: Colour, left: float, near: float, right: float, far: float) -> None:
        self.face(colour, (left, near, 0), (right, near, 0), (right, far, 0), (left, far, 0))

    def rod(self, colour: Colour, start: Point3, end: Point3, width_m: float) -> None:
        width = width_m * self.camera.pixels_per_m(start)
        self.canvas.line(self.camera.project(start), self.camera.project(end), width, colour)


def draw_court(scene: Scene, surface: Surface) -> None:
    scene.floor(surface.court, -DOUBLES_M, -BASELINE_M, DOUBLES_M, BASELINE_M)
    for x in (-DOUBLES_M, -SINGLES_M, SINGLES_M, DOUBLES_M):
        scene.floor(WHITE, x - 0.022, -BASELINE_M, x + 0.022, BASELINE_M)
    scene.floor(WHITE, -0.022, -SERVICE_LINE_M, 0.022, SERVICE_LINE_M)
    for end in (-1, 1):
        for y, half_m in ((BASELINE_M, DOUBLES_M), (SERVICE_LINE_M, SINGLES_M)):
            scene.floor(WHITE, -half_m, end * y - 0.05, half_m, end * y + 0.05)
        scene.floor(WHITE, -0.022, end * BASELINE_M, 0.022, end * (BASELINE_M - 0.3))


def draw_net(scene: Scene, surface: Surface) -> None:
    top = [
        (float(x), 0.0, 0.914 + 0.156 * (float(x) / POST_M) ** 2) for x in np.linspace(-POST_M, POST_M, 81)
    ]
    veil = Scene(Canvas(scene.canvas.image.copy(), scene.canvas.scale), scene.camera)
    veil.face(
        mixed(surface.court, INK, 0.55),
        (-POST_M, 0, 0),
        (POST_M, 0, 0),
        (POST_M + 0.3, -0.7, 0),
        (0.3 - POST_M, -0.7, 0),
    )
    veil.face(INK, *top, (POST_M, 0, 0), (-POST_M, 0, 0))
    scene.canvas.fade_to(veil.canvas.image, 0.32)
    for x, y, z in top:
        scene.rod(mixed(surface.court, INK, 0.6), (x, y, 0), (x, y, z), 0.005)
    scene.face(WHITE, *top, *((x, y, z - 0.06) for x, y, z in reversed(top)))
    scene.rod(WHITE, (0, 0, 0), (0, 0, 0.9), 0.035)
    for x in (-POST_M, POST_M):
        scene.rod(INK, (x, 0, 0), (x, 0, 1.1), 0.1)
