"""Grids in which one region of a few frames gives the highlights away, and a tiny backbone."""

import numpy as np

from reelrank.models.attention.labelled import Labelled
from reelrank.models.attention.learner import Schedule
from reelrank.scene.grids import Grids, writing

QUICK = Schedule(epochs=2, steps=20, videos=3, segments=8)
SHAPE = (3, 4, 8)


def stored(path, values, backbone="made-up", gap_s=0):
    with writing(path, backbone, values.shape[2:]) as writer:
        for row, own in enumerate(values.astype(np.float32)):
            start_s = row * (4 + gap_s)
            writer.add((start_s, start_s + 4), start_s + np.linspace(0, 4, len(own)), own, len(own))
    return Grids.open(path)


def video(folder, seed, segments=12, channel=0, **labelled):
    """A `Labelled`, and for each segment the frame, row and column of its event, if it is a highlight."""
    rng = np.random.default_rng(seed)
    values = rng.random((segments, 4, *SHAPE)) * rng.uniform(0.7, 1, SHAPE[-1])
    targets = rng.permutation(segments) % 3 == 0
    events = rng.integers(values.shape[1:4], size=(segments, 3))
    for row in np.flatnonzero(targets):
        values[(row, *events[row], channel)] = 3
    return Labelled(str(seed), stored(folder / f"{seed}.grids", values), targets * 1.0, **labelled), events


def tiny_resnet(folder):
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.ResNetConfig(
        embedding_size=4, hidden_sizes=[4, 4, 4, 8], depths=[1] * 4, layer_type="basic"
    )
    transformers.ResNetModel(config).save_pretrained(folder)
    return folder
