"""Rebuilds the weights of `reelrank.segments.cues` from drawn matches. It needs no data.

python -m benchmarks.train_cues
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
import safetensors.numpy
from scipy.ndimage import correlate1d
from sklearn.linear_model import LogisticRegression

from reelrank.records import Floats, Span
from reelrank.sample.camera import Camera
from reelrank.sample.fixed.make import stage
from reelrank.sample.fixed.phone import CAMERAS, film
from reelrank.sample.palette import SURFACES
from reelrank.segments.cues import WEIGHTS, WINDOWS, cues
from reelrank.segments.effort import efforts
from reelrank.segments.shots import Shot, split_at_cuts
from reelrank.segments.steps import STEP_S, watch
from reelrank.spans import within

SEEDS = range(10_000, 10_040)
"""Far from those of the benchmarks."""

RALLIES = 10


class Match(NamedTuple):
    shots: list[Shot]
    rallies: list[Span]
    breaks: list[Span]


def any_camera(rng: np.random.Generator) -> Camera:
    """Behind a baseline, from 1.3 to 6.7 m up, and aimed at the near half."""
    x, y, z = rng.normal(0, 3.5), rng.uniform(-19, -17), np.exp(rng.uniform(0.3, 1.9))
    aim_m = rng.uniform(11, 15)
    tilt_deg, pan_deg = math.degrees(z / math.hypot(x, aim_m, z)), math.degrees(math.atan2(-x, aim_m))
    return replace(CAMERAS["low"], place=(x, y, z), tilt_deg=tilt_deg, pan_deg=pan_deg)


def watched(seed: int) -> Match:
    """It is played at any speed, since other sports are brisker than tennis."""
    rng = np.random.default_rng(seed)
    warm_up_s = rng.choice((0, 25), p=(0.7, 0.3))
    troupes, truth = stage(rng, rng, rng if rng.random() < 0.35 else None, RALLIES, warm_up_s)
    camera, speed = any_camera(rng), np.exp(rng.uniform(-0.15, 0.35))
    camera = replace(camera, focal_px=rng.uniform(380, 520))
    times_s = np.arange(0, truth.duration_s, STEP_S * speed)
    surface, shaky = SURFACES[rng.integers(len(SURFACES))], rng.random() < 0.3
    images = film(rng, camera, surface, troupes, times_s, shaky=shaky)
    pictures = ((number * STEP_S, cv2.resize(image, None, fx=0.5, fy=0.5)) for number, image in images)

    def sped(spans: Iterable[Span]) -> list[Span]:
        return [Span(span.start_s / speed, span.end_s / speed) for span in spans]

    shots = split_at_cuts(*watch(pictures, np.inf), truth.duration_s / speed)
    return Match(shots, sped(rally.span for rally in truth.rallies), sped(truth.breaks))


def fit(matches: Sequence[Match]) -> Floats:
    inputs, answers = [], []
    for shots, rallies, breaks in matches:
        shot = max(shots, key=lambda shot: shot.length_s)
        seen, times_s = cues(shot, *efforts([shot])), shot.steps["time_s"]
        starts = [Span(rally.start_s - 0.4, rally.start_s + 0.6) for rally in rallies]
        ends = [Span(rally.end_s - 0.5, rally.end_s + 0.5) for rally in rallies]
        counted = ~within(times_s, breaks)
        inputs.append(np.array([correlate1d(cue, window) for cue in seen for window in WINDOWS]).T[counted])
        answers.append(np.array([within(times_s, spans) for spans in (rallies, starts, ends)]).T[counted])
    table = np.vstack(inputs)
    spread, model = table.std(axis=0), LogisticRegression(C=0.01, solver="newton-cholesky")
    weights = [model.fit(table / spread, answer).coef_ / spread for answer in np.vstack(answers).T]
    return np.reshape(weights, (3, -1, len(WINDOWS)))


if __name__ == "__main__":
    safetensors.numpy.save_file({"filters": fit(list(map(watched, SEEDS)))}, WEIGHTS)
