from itertools import pairwise

import numpy as np
import pytest

from reelrank.errors import BadInput
from reelrank.sample import make_sample
from reelrank.sample.canvas import FRAME_RATE_HZ
from reelrank.sample.palette import MAIN_MATCH
from reelrank.sample.picture import Director
from reelrank.sample.programme import with_breaks
from reelrank.sample.script import Point, write_script
from reelrank.sample.soundtrack import record
from reelrank.sample.voice import RATE_HZ


def programme(seed, rallies):
    rng = np.random.default_rng(seed)
    points = write_script(rng, rallies)
    return points, *with_breaks(rng, points, 12)


@pytest.mark.parametrize(("seed", "rallies"), [(0, 2), (1, 3), (2, 16), (3, 40)])
def test_breaks_come_between_the_same_rallies(seed, rallies):
    points, parts, breaks = programme(seed, rallies)
    played = [part.truth for part in parts if isinstance(part, Point) and part.fixture is MAIN_MATCH]
    for rally, point in zip(played, points, strict=True):
        np.testing.assert_allclose(np.diff(rally.strokes_s), np.diff(point.truth.strokes_s))
        assert rally.span.start_s < rally.strokes_s[0] < rally.span.end_s
    assert sorted(pause.kind for pause in breaks) == ["interlude", "interlude", "recap", "warm-up"]

    spans = [*breaks, *(rally.span for rally in played), *(rally.replay for rally in played if rally.replay)]
    spans.sort(key=lambda span: span.start_s)
    assert all(span.end_s <= later.start_s for span, later in pairwise(spans))
    shots = [shot for part in parts for shot in part.shots]
    assert all(shot.end_s == later.start_s for shot, later in pairwise(shots))
    assert any(shot.view == "main_replay" for shot in shots)


def test_loud_adverts_cut_into_a_cheer_through_black():
    _, parts, _ = programme(0, 2)
    point, adverts = next(pair for pair in pairwise(parts) if pair[1].shots[0].view == "advert")
    start_s = adverts.shots[0].start_s
    assert point.truth.span.end_s + point.truth.cheer_s == pytest.approx(start_s)

    rng = np.random.default_rng(0)
    sound = record(rng, [point, adverts], adverts.shots[-1].end_s)
    assert sound[round(start_s * RATE_HZ) :].std() > 0.1
    images = Director(rng).film([adverts])
    lights = [next(images)[1].mean() for _ in range(FRAME_RATE_HZ)]
    assert lights[0] < 0.15 * lights[-1]


def test_one_rally_leaves_no_room_for_breaks(tmp_path):
    with pytest.raises(BadInput):
        make_sample(tmp_path / "sample.mp4", rallies=1, breaks=True)
