import numpy as np
import pytest

import reelrank
from reelrank.features import visual
from reelrank.features.sides import find_sides
from reelrank.records import FEATURES, Span
from reelrank.segments.steps import STEP
from tests.engine.drawn import rally, write
from tests.engine.runners import track

SPAN = Span(0, 20)
TIMES_S = np.arange(0, 20.2, 0.2)
SHUTTLE = np.sin(np.pi * TIMES_S / 2)
"""Ten turns."""


@pytest.fixture(scope="module")
def measure(tmp_path_factory):
    def measure(scene, **form):
        path = tmp_path_factory.mktemp("features") / "clip.mp4"
        write(path, [scene], **form)
        (row,) = reelrank.analyse(path).features
        return dict(zip(FEATURES, row, strict=True))

    return measure


@pytest.fixture(scope="module")
def plain(measure):
    return measure(rally(10))


@pytest.mark.parametrize("turns_hz", [0.4, 0.7, 1.0])
def test_dsr_counts_the_turns_of_both_players(measure, turns_hz):
    assert measure(rally(10, turns_hz=turns_hz))["dsr"] == pytest.approx(2 * turns_hz, rel=0.15)


def test_a_panning_camera_adds_no_turns(measure, plain):
    assert measure(rally(10, pan_px=25))["dsr"] == pytest.approx(plain["dsr"], rel=0.15)


def test_faster_players_raise_ammv(measure, plain):
    assert measure(rally(10, turns_hz=0.3))["ammv"] < 0.75 * plain["ammv"]


@pytest.mark.parametrize(
    "form", [{"size": (320, 180)}, {"rate_hz": 12}, {"rate_hz": 50}, {"codec": "mpeg4"}, {"bars": (0, 140)}]
)
def test_size_rate_codec_and_bars_hardly_change_them(measure, plain, form):
    changed = measure(rally(10), **form)
    for name in ("ammv", "dsr", "hd"):
        assert changed[name] == pytest.approx(plain[name], rel=0.15), name


def dsr(tracks, span):
    return visual.dsr(find_sides(tracks, span), span)


def both(across):
    return [track(TIMES_S, across), track(TIMES_S, -across, down=0.2, height=0.1)]


def test_dsr_rises_smoothly_from_a_sway_to_a_run():
    rates = [dsr(both(reach * SHUTTLE), SPAN) for reach in np.geomspace(0.02, 1.5, 60)]
    assert (rates[0], rates[-1]) == (0, pytest.approx(1, abs=0.01))
    assert 0 <= np.diff(rates).min() <= np.diff(rates).max() < 0.15


def test_dsr_keeps_rising_in_the_quickest_exchanges():
    rates = [dsr(both(np.sin(np.pi * turns_hz * TIMES_S)), SPAN) for turns_hz in (0.5, 1, 1.5, 2)]
    assert rates == pytest.approx([1, 2, 3, 4], rel=0.15)


def test_a_turn_counts_though_the_track_breaks_there():
    near, _ = whole = both(SHUTTLE)
    pieces = np.split(np.arange(len(TIMES_S)), range(5, 100, 10))
    far = [track(TIMES_S[piece], -SHUTTLE[piece], down=0.2, height=0.1) for piece in pieces]
    assert dsr([near, *far], SPAN) == pytest.approx(dsr(whole, SPAN), rel=0.1)


def test_a_racquet_that_is_taken_for_its_player_adds_hardly_a_turn():
    across = np.zeros(len(TIMES_S))
    across[5::12] = 0.7
    out_and_back = 2 * 2 * np.count_nonzero(across)
    assert dsr(both(across), SPAN) * SPAN.length_s < out_and_back / 10


def test_a_glimpse_of_a_player_is_not_drawn_out_over_the_rally():
    glimpse = track(TIMES_S[:30], SHUTTLE[:30])
    assert 0 < dsr([glimpse], SPAN) * SPAN.length_s <= 3


def test_ammv_weighs_each_step_by_its_time_in_the_rally():
    steps = np.zeros(3, STEP)
    steps["since_s"], steps["time_s"], steps["spread"] = (0, 0.1, 0.4), (0.1, 0.4, 0.6), (1, 2, 7)
    assert visual.ammv(steps, Span(0, 0.5)) == pytest.approx((0.1 * 1 + 0.3 * 2 + 0.1 * 7) / 0.5)
    assert np.isnan(visual.ammv(steps, Span(1, 2)))


def test_losing_a_player_does_not_lower_dsr():
    assert dsr(both(SHUTTLE)[:1], SPAN) == pytest.approx(dsr(both(SHUTTLE), SPAN))


@pytest.mark.parametrize("seed", range(5))
def test_a_fidgeting_ball_kid_adds_no_turns(seed):
    rng = np.random.default_rng(seed)
    times_s = TIMES_S[rng.integers(70) :][:20]
    kid = track(times_s, 6 + rng.normal(0, 0.5, 20), down=rng.uniform(0.1, 0.9), height=0.07)
    assert dsr([*both(SHUTTLE), kid], SPAN) == pytest.approx(dsr(both(SHUTTLE), SPAN), rel=0.05)


def test_dsr_is_missing_where_nobody_was_followed():
    assert np.isnan(dsr(both(SHUTTLE), Span(30, 40)))
