"""Stocked videos with a picture that can be decoded, in which some segments show a red ball."""

from dataclasses import replace

import av
import numpy as np

from library.models import Analysis
from library.playback import fingerprint
from reelrank.records import FEATURES, Span
from tests.simulated import analysed_match
from tests.stocked import store

_RATE_HZ = 2


def film(video, seed=0, rows=24, mode="broadcast", cheered=True, flashes=False):
    """Gives which rows show the ball. With `cheered` the crowd cheers those, and otherwise any."""
    rng = np.random.default_rng(seed)
    shown = rng.permutation(rows) % 3 == 0
    with av.open(video.source.path, "w", "mp4") as file:
        stream = file.add_stream(
            "libx264", rate=_RATE_HZ, width=48, height=48, options={"preset": "ultrafast"}
        )
        for ball in shown:
            picture = np.full((48, 48, 3), rng.integers(80, 100, 3), np.uint8)
            picture[24:, :, 2] += np.uint8(150 * (flashes and rng.random() < 0.5))
            if ball:
                picture[8:16, 32:40] = 255, 0, 0
            for _ in range(_RATE_HZ):
                file.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        file.mux(stream.encode())
    video.sources.update(fingerprint=fingerprint(video.source.path))

    result = analysed_match(seed, rows)
    segments = tuple(
        replace(each, start_s=row, end_s=row + 0.5, playback=Span(row, row + 1), replays=())
        for row, each in enumerate(result.segments)
    )
    if cheered:
        for name in ("ace", "cd"):
            result.features[:, FEATURES.index(name)] = rng.uniform(0.5, 1, rows) + 4 * shown
    result = replace(result, segments=segments, duration_s=rows, mode=mode)
    store(video, result)
    video.analysis = Analysis.objects.get(video=video)
    return shown, result


def tiny_backbone():
    import torch

    from reelrank.scene.backbones import Backbone

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        layers = torch.nn.Sequential(torch.nn.Conv2d(3, 24, 2, 2), torch.nn.ReLU())
    return Backbone("resnet", layers, 12, 24)
