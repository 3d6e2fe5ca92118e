"""Every form of one film gives the same pictures and sounds at the same times, and so does its copy."""

import numpy as np
import pytest

from reelrank import Span
from reelrank.media.decode import frames, keyframes
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from tests.engine.media.clips import FORMS, LENGTH_S, beeps_s, shown_s, write_form
from tests.streamed import streamed

FRAME_S = 0.045


@pytest.fixture(scope="module", params=FORMS)
def source(request, tmp_path_factory):
    return probe(write_form(tmp_path_factory.mktemp("form"), request.param))


def times_s(decoded):
    """When the frames come, each checked against the time that it shows."""
    pairs = np.array([(frame.time_s, shown_s(frame.grey(45))) for frame in decoded])
    assert pairs[:, 0] == pytest.approx(pairs[:, 1], abs=FRAME_S)
    assert (np.diff(pairs[:, 0]) > 0).all()
    return pairs[:, 0]


def check_sound(source):
    sound = np.concatenate(list(sound_blocks(source, 0.7)))
    assert len(sound) == round(source.duration_s * RATE_HZ)
    assert beeps_s(sound, RATE_HZ) == pytest.approx(np.arange(LENGTH_S) + 0.5, abs=FRAME_S)


def test_length_shape_and_playability_are_known(source):
    assert source.duration_s == pytest.approx(LENGTH_S, abs=FRAME_S)
    assert source.width / source.height == pytest.approx(16 / 9, abs=0.02)
    assert source.media_type == FORMS[source.path.name][1]
    assert source.damage == ()


def test_frames_come_at_the_steps_asked_for(source):
    assert times_s(frames(source, step_s=0.5)) == pytest.approx(np.arange(0, LENGTH_S, 0.5), abs=0.065)
    assert times_s(frames(source, Span(2.6, 4.9), step_s=0.2)) == pytest.approx(
        np.arange(2.6, 4.9, 0.2), abs=0.065
    )
    assert times_s(frames(source, Span(4.5, 5.5), step_s=0.2, rough=True))[0] == pytest.approx(4.6, abs=0.17)


def test_every_frame_bears_the_time_that_it_shows(source):
    decoded = [(frame.time_s, shown_s(frame.grey(45))) for frame in frames(source, Span(1.5, 99))]
    times_s = source.timeline.frame_times_s
    assert len(decoded) == np.count_nonzero(times_s > 1.498)
    assert np.diff(decoded) == pytest.approx(0, abs=0.011)


def test_keyframes_come_in_order(source):
    assert times_s(keyframes(source)) == pytest.approx(source.keyframe_times_s, abs=0.002)


def test_sound_is_on_the_clock(source):
    assert source.has_sound == (source.path.name != "no_sound.mp4")
    if source.has_sound:
        check_sound(source)
    else:
        assert list(sound_blocks(source)) == []


def test_what_a_browser_is_sent_is_on_the_same_clock(source, tmp_path):
    copy = probe(streamed(source, tmp_path / "copy.ts"))
    assert copy.duration_s == pytest.approx(LENGTH_S, abs=FRAME_S)
    assert copy.width / copy.height == pytest.approx(16 / 9, abs=0.03)
    assert len(times_s(frames(copy))) >= 0.95 * min(len(source.timeline.frame_times_s), 60 * LENGTH_S)
    if source.has_sound:
        check_sound(copy)
