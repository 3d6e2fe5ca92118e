import pytest

import reelrank
from reelrank.records import FEATURES
from tests.engine.drawn import rally, write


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
