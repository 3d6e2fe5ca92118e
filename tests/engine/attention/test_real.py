import numpy as np
import pytest

from benchmarks.attention_clips import average_precision, videos_in
from reelrank.media.probe import probe
from reelrank.records import Span
from reelrank.scene.backbones import pretrained
from reelrank.scene.looking import write_grids
from reelrank.weights import NoWeights


def test_the_benchmarks_map_gives_the_data_sets_published_figure_for_a_trivial_order(data):
    figures = {}
    for video in videos_in(data / "youtube_highlights"):
        if video.umt == "val":
            figures.setdefault(video.domain, []).append(average_precision(video.spans_s[:, 0], video.kept))
    assert np.mean([np.mean(own) for own in figures.values()]) == pytest.approx(0.547, abs=0.001)


def test_the_real_backbone_finds_two_parts_of_a_clip_more_alike_than_two_sports(data, tmp_path, monkeypatch):
    monkeypatch.delenv("REELRANK_WEIGHTS")
    try:
        backbone = pretrained()
    except NoWeights as error:
        pytest.skip(str(error))
    surf, parkour = (
        write_grids(
            probe(data / "footage/action" / name), [Span(1, 2), Span(3, 4)], backbone, tmp_path / name
        )
        for name in ("surf_waves_wipeouts.mp4", "parkour_rooftop_first_person.mp4")
    )
    assert surf.shape == (6, 6, 512)
    assert np.linalg.norm(surf.pooled[0] - surf.pooled[1]) < np.linalg.norm(
        surf.pooled[0] - parkour.pooled[0]
    )
