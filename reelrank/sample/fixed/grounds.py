"""An empty club as a camera sees it: a row of courts, a fence, trees and the sky."""

import cv2
import numpy as np

from reelrank.sample.camera import Camera
from reelrank.sample.canvas import XY, Canvas, Colour, Image, mixed, rgb
from reelrank.sample.hitting import FENCE_M
from reelrank.sample.palette import INK, WHITE, Surface
from reelrank.sample.scene import Scene, draw_court, draw_net

COURT_PITCH_M = 15.0
"""From the middle of one court to that of the next."""

_SKY, _GRASS, _LEAVES, _SCREEN, _BRICK = map(rgb, (0xC9D8E6, 0x5C7A45, 0x3B5C33, 0x24452F, 0x8A6A58))
_WIDE_M = 1.6 * COURT_PITCH_M


def draw_grounds(camera: Camera, size: tuple[int, int], surface: Surface, seed: int, bend_m: float) -> Image:
    """The wind bends the trees by `bend_m`, and all else depends on the seed alone."""
    rng = np.random.default_rng(seed)
    scene = Scene(Canvas.fine(*size, _SKY), camera)
    scene.floor(_GRASS, -300, -30, 300, 200)
    _trees(scene, rng, bend_m)
    left = rng.uniform(-22, 10)
    _wall(scene, _BRICK, (left, 24), (left + 12, 24), 0, 4.2)
    for x in np.arange(left + 1, left + 11, 2.2).tolist():
        _wall(scene, mixed(_SKY, INK, 0.6), (x, 24), (x + 1.2, 24), 2.4, 3.5)
    scene.floor(surface.surround, -_WIDE_M, -30, _WIDE_M, FENCE_M)
    _wall(scene, _SCREEN, (-_WIDE_M, FENCE_M), (_WIDE_M, FENCE_M), 0, 1.9)
    for x in np.arange(-_WIDE_M, _WIDE_M + 1, 3).tolist():
        scene.rod(mixed(_SCREEN, WHITE, 0.3), (x, FENCE_M, 0), (x, FENCE_M, 3.4), 0.06)
    for across_m in (-COURT_PITCH_M, COURT_PITCH_M, 0):
        court = Scene(scene.canvas, camera.for_court_at(across_m))
        draw_court(court, surface)
        draw_net(court, surface)
    return _worn(scene.canvas.finished(), rng)


def _wall(scene: Scene, colour: Colour, left: XY, right: XY, low_m: float, high_m: float) -> None:
    scene.face(colour, (*left, low_m), (*right, low_m), (*right, high_m), (*left, high_m))


def _trees(scene: Scene, rng: np.random.Generator, bend_m: float) -> None:
    for x in rng.uniform(-45, 70, 40).tolist():
        y, height_m = rng.uniform(26, 36), rng.uniform(4, 11)
        for across, up, shade in rng.random((40, 3)).tolist():
            bough = (x + (across - 0.5) * 6 * (1.2 - up) + bend_m * up * (0.5 + shade), y, up * height_m)
            radius = (1.1 - 0.6 * shade) * scene.camera.pixels_per_m(bough)
            scene.canvas.disc(
                scene.camera.project(bough), radius, mixed(mixed(_LEAVES, INK, 0.4), _GRASS, shade)
            )


def _worn(image: Image, rng: np.random.Generator) -> Image:
    """With stains and grain, since nothing real is one flat colour."""
    height, width = image.shape[:2]
    stains = sum(
        cv2.resize(rng.normal(0, depth, (height // size, width // size // 2)), (width, height))
        for size, depth in ((30, 0.03), (6, 0.02), (1, 0.015))
    )
    return np.clip(image * (1 + np.asarray(stains)[..., None]), 0, 255).astype(np.uint8)
