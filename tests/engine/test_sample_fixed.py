from itertools import pairwise

import numpy as np
import pytest

from reelrank import Span
from reelrank.errors import BadInput
from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from reelrank.sample import make_fixed_match
from reelrank.sample.camera import Camera
from reelrank.sample.fixed.match import Match
from reelrank.sample.hitting import Pair


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    path = tmp_path_factory.mktemp("fixed") / "fixed.mp4"
    truth = make_fixed_match(
        path, seed=1, rallies=1, camera="corner", shaky=True, next_court=True, warm_up_s=6
    )
    return probe(path), truth


@pytest.fixture(scope="module")
def long_match():
    match = Match(np.random.default_rng(0))
    for _ in range(300):
        match.play_point()
    return match


def test_the_video_opens_with_its_knock_up_and_outlasts_its_rally(filmed):
    source, truth = filmed
    (warm_up,), (rally,) = truth.breaks, truth.rallies
    assert (warm_up.kind, warm_up.start_s, warm_up.end_s) == ("warm-up", 0, 6)
    assert (
        6
        < rally.span.start_s
        < rally.strokes_s[0]
        <= rally.strokes_s[-1]
        < rally.span.end_s
        < truth.duration_s
    )
    assert source.duration_s == pytest.approx(truth.duration_s, abs=0.06)


def test_each_stroke_is_heard_just_after_its_true_time(filmed):
    source, truth = filmed
    clicks = np.abs(np.diff(np.concatenate(list(sound_blocks(source)))))
    for stroke_s in truth.rallies[0].strokes_s:
        heard = clicks[round(stroke_s * RATE_HZ) :][: round(0.12 * RATE_HZ)]
        assert heard.max() > 10 * np.median(clicks)


def test_the_picture_is_never_frozen_and_never_cut(filmed):
    source, truth = filmed
    pictures = np.array([frame.colour(36) for frame in frames(source, Span(0, truth.duration_s))], float)
    changes = np.abs(np.diff(pictures, axis=0)).mean(axis=(1, 2, 3))
    assert 0 < changes.min() <= changes.max() < 10


def test_rallies_and_gaps_are_as_long_as_real_ones(long_match):
    strokes = np.array([rally.strokes for rally in long_match.rallies])
    assert np.mean(strokes <= 4) == pytest.approx(0.67, abs=0.08)
    assert strokes.min() == 1
    assert strokes.max() > 12
    gaps_s = np.array(
        [later.span.start_s - rally.span.end_s for rally, later in pairwise(long_match.rallies)]
    )
    assert gaps_s.min() >= 8
    assert 0.8 < np.mean(gaps_s <= 30) < 0.95


def test_nobody_jumps_from_place_to_place(long_match):
    for player in long_match.pair.players:
        length_s, across_m, along_m = np.diff(player.knots, axis=0).T
        assert length_s.min() > 0
        assert (np.hypot(across_m, along_m) / length_s).max() < 5


def test_balls_are_struck_between_rallies_too(long_match):
    struck_s = {noise.time_s for noise in long_match.pair.balls.noises if noise.kind == "racquet"}
    in_play_s = {stroke_s for rally in long_match.rallies for stroke_s in rally.strokes_s}
    assert in_play_s < struck_s


def test_a_knock_up_has_no_serve_and_only_short_pauses():
    pair = Pair.at_the_baselines(np.random.default_rng(0))
    exchanges = pair.knock_up(300)
    assert all(2 <= later.strokes_s[0] - exchange.dead_s <= 5 for exchange, later in pairwise(exchanges))
    assert 290 < exchanges[-1].dead_s <= 300
    assert all(hit.side for player in pair.players for hit in player.hits)


def test_a_floor_that_runs_behind_the_camera_is_cut_off_before_it():
    camera = Camera((0, 0, 2), 0, 100, (0, 0))
    seen = camera.clipped([(-1, -5, 0), (1, -5, 0), (1, 5, 0), (-1, 5, 0)])
    assert sorted(y for _, y, _ in seen) == pytest.approx([0.5, 0.5, 5, 5])


@pytest.mark.parametrize(
    "options", [{"rallies": 0}, {"seed": -1}, {"camera": "drone"}, {"warm_up_s": -1}, {"warm_up_s": np.inf}]
)
def test_impossible_options_are_refused(tmp_path, options):
    with pytest.raises(BadInput):
        make_fixed_match(tmp_path / "fixed.mp4", **options)
