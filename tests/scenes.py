"""Gives a stocked video scene scores, looks and attention maps under a live model, without torch."""

import uuid

import numpy as np

from library.models import Analysis
from ranking.live_model import live_model
from ranking.models import Scene, SceneRelease, SceneVersion
from ranking.scenes import arrays
from reelrank.records import LOOKS

BACKBONE = "resnet-made-up"


def give_looks(video, looks=None, seed=0):
    """An entry for every row. Gives the analysis's `Scene`."""
    analysis = Analysis.objects.get(video=video)
    rows = len(analysis.segments)
    scene, _ = Scene.objects.update_or_create({"backbone": BACKBONE, "rows": rows}, analysis=analysis)
    scene.looks = uuid.uuid4()
    made_up = np.random.default_rng(seed).normal(size=(rows, LOOKS))
    arrays.write(analysis, "looks", scene.looks, made_up if looks is None else np.asarray(looks))
    arrays.publish([scene], "looks")
    return scene


def give_scenes(video, scores=None, looks=None, maps=None, seed=0, source="crowd"):
    """Each has an entry for every row; `maps` is (rows, 10, 6, 6), from 0 to 1. Gives the scores.

    By default, frame f of row r attends to the region in row r % 6 and column f % 6, and most in the last.
    """
    scene = give_looks(video, looks, seed)
    analysis, rows = scene.analysis, scene.rows
    if not (model := live_model().scene_for("", analysis.mode, BACKBONE)):
        number, modes = SceneVersion.objects.count() + 1, [analysis.mode]
        model = SceneVersion.objects.create(
            number=number, modes=modes, backbone=BACKBONE, sources={source: rows}, data=b""
        )
        SceneRelease.objects.create(mode=analysis.mode, model=model)
    if scores is None:
        scores = np.random.default_rng([seed, 1]).uniform(0.1, 1, rows)
    if maps is None:
        maps, (row, frame) = np.zeros((rows, 10, 6, 6)), np.indices((rows, 10))
        maps[row, frame, row % 6, frame % 6] = (frame + 1) / 10
    times_s = analysis.spans_s[:, :1] + np.diff(analysis.spans_s) * (np.arange(10) + 0.5) / 10
    arrays.write_scores(analysis, model.id, scores, times_s, maps)
    scene.model = model
    arrays.publish([scene], "model")
    return scores
