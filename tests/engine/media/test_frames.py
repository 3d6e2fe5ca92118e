from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from reelrank import Span
from reelrank.media.decode import frames, keyframes
from reelrank.media.probe import probe
from tests.engine.media.clips import shown_s, write_clip


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return probe(write_clip(tmp_path_factory.mktemp("frames") / "match.mp4"))


def test_stretches_decoded_in_parallel_hold_every_frame_once(source):
    def shown(span):
        return [shown_s(frame.grey(45)) for frame in frames(source, span)]

    with ThreadPoolExecutor(3) as pool:
        stretches = list(pool.map(shown, [Span(0, 1.5), Span(1.5, 4), Span(4, 99)]))
    assert np.concatenate(stretches) == pytest.approx(np.arange(150) / 25)


def test_a_span_past_the_end_holds_nothing(source):
    assert [*frames(source, Span(7, 9)), *keyframes(source, Span(7, 9))] == []


def test_a_thumbnail_fits_640_pixels_and_stands_upright(tmp_path):
    portrait = probe(write_clip(tmp_path / "phone.mp4", size=(720, 1280), turns=1, span_s=(0, 0.2)))
    jpeg = next(keyframes(portrait)).jpeg()
    grey = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert grey.shape == (640, 360)
    assert shown_s(grey) == 0


@pytest.mark.parametrize("name", ["stream.mp4", "stream.ts"])
def test_no_frame_is_lost_where_the_picture_is_refreshed_gradually(tmp_path, name):
    options = {"x264-params": "intra-refresh=1:keyint=25:scenecut=0"}
    gradual = probe(write_clip(tmp_path / name, options=options, size=(320, 180)))
    shown = [shown_s(frame.grey(45)) for frame in frames(gradual, Span(3, 4))]
    assert shown == pytest.approx(np.arange(75, 100) / 25)


def test_a_rough_decode_keeps_every_step_at_a_low_frame_rate(tmp_path):
    slow = probe(write_clip(tmp_path / "slow.mp4", rate=5, options={"x264-params": "b-adapt=0:scenecut=0"}))
    times_s = [frame.time_s for frame in frames(slow, step_s=0.2, rough=True)]
    assert times_s == pytest.approx(np.arange(30) / 5)


def test_av1_gives_every_frame_of_a_span_that_starts_between_keyframes(tmp_path):
    source = probe(write_clip(tmp_path / "new.mkv", codec="libsvtav1", options={"preset": "11"}))
    times_s = source.timeline.frame_times_s
    wanted_s = times_s[(times_s > 1.31) & (times_s < 2.81)]
    assert [frame.time_s for frame in frames(source, Span(1.31, 2.81))] == pytest.approx(wanted_s)
