"""What was seen of a video, after one of its rallies is corrected."""

import numpy as np
import pytest

from library.models import Analysis
from ranking.models import Scene
from ranking.scenes import arrays, cache
from reelrank.scene.backbones import Backbone
from tests.scenes import give_scenes
from tests.web.corrections import steps
from tests.web.scenes.steps import assessed, filmed


def test_scene_scores_looks_and_maps_move_with_their_rows(admin, work):
    video = steps.filmed(admin)
    give_scenes(video, scores=[0.2, 0.4, 0.6, 0.8])
    before, maps = assessed(video), arrays.attention_of(steps.current(video), 3)
    steps.correct(admin, video, "split", (35, 45), (35, 40), (40, 45))
    work()
    analysis = steps.current(video)
    assert arrays.pictured(analysis, analysis.scene).scene.tolist() == [0.2, 0.4, 0.4, 0.6, 0.8]
    assert len(assessed(video).looks) == len(before.looks) + 1
    assert all(map(np.array_equal, arrays.attention_of(analysis, 4), maps))
    assert not arrays.attention_of(analysis, 2)[1].any()


@pytest.mark.usefixtures("weights")
def test_only_the_corrected_rally_is_looked_at_again(admin, work, idle, monkeypatch):
    video = filmed(admin, rows=12, mode="general", cheered=False)
    idle()
    backbone = Scene.objects.get().backbone
    before = cache.cached(video.analysis.id, backbone)
    codes, looked, grids = before.read(np.arange(2, 12))[0], [], Backbone.grids
    monkeypatch.setattr(Backbone, "grids", lambda *given: looked.append(1) or grids(*given))
    for kind, span in (("merge", (0, 1.5)), ("trim", (0, 2))):
        steps.correct(admin, video, kind, span, span)
        work()
    revision = steps.current(video).revision
    idle()
    analysis = Analysis.objects.get()
    after = cache.cached(analysis.id, backbone)
    assert (len(looked), analysis.scene.borrows, list(cache.folder().iterdir())) == (1, False, [after.path])
    assert np.array_equal(after.read(np.arange(1, 11))[0], codes)
    assert np.array_equal(after.pooled[1:], before.pooled[2:])
    assert (assessed(video).looks.shape, analysis.revision != revision) == ((11, 16), True)
