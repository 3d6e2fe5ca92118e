import numpy as np
import pytest
import torch
from silero_vad import get_speech_timestamps, load_silero_vad

from reelrank import Span
from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from reelrank.sample import make_sample


@pytest.fixture(scope="module")
def source(short_sample):
    return probe(short_sample.path)


@pytest.fixture(scope="module")
def sound(source):
    return np.concatenate(list(sound_blocks(source)))


def test_browsers_play_it_and_can_seek_in_it(short_sample, source):
    assert source.media_type == "video/mp4"
    assert source.duration_s == pytest.approx(short_sample.truth.duration_s, abs=0.06)
    assert np.diff([*source.keyframe_times_s, source.duration_s]).max() <= 2.001


def test_even_four_rallies_differ_widely(short_sample):
    rallies = short_sample.truth.rallies
    assert len(rallies) == 4
    assert max(rally.strokes for rally in rallies) >= 3 * min(rally.strokes for rally in rallies)
    assert {bool(rally.cheer_s) for rally in rallies} == {True, False}
    assert {bool(rally.excited_s) for rally in rallies} == {True, False}
    assert sum(rally.replay is not None for rally in rallies) == 1


def test_the_court_is_shown_during_play_and_cut_away_from_after_it(short_sample, source):
    def shows_court(time_s):
        blue, _, red = next(frames(source, Span(time_s, time_s + 1))).colour(9)[5, 6].astype(int)
        return blue > 160 > 100 > red

    for rally in short_sample.truth.rallies:
        assert shows_court(rally.span.start_s - 0.5)
        assert not shows_court(rally.span.end_s + 1.5)


def test_the_commentator_is_heard_as_speech_and_is_silent_during_play(short_sample, sound):
    heard = np.zeros(len(sound), bool)
    for stretch in get_speech_timestamps(torch.from_numpy(sound), load_silero_vad()):
        heard[stretch["start"] : stretch["end"]] = True
    for rally in short_sample.truth.rallies:
        start, end = round(rally.span.start_s * RATE_HZ), round(rally.span.end_s * RATE_HZ)
        assert not heard[start:end].any()
        assert heard[end : end + 4 * RATE_HZ].mean() > 0.4


def test_progress_rises_to_one(tmp_path):
    shares = []
    make_sample(tmp_path / "sample.mp4", seed=5, rallies=1, progress=lambda _, share: shares.append(share))
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_each_stroke_is_heard_at_its_true_time(short_sample, sound):
    for rally in short_sample.truth.rallies:
        for stroke_s in rally.strokes_s:
            around = np.abs(sound[round((stroke_s - 0.2) * RATE_HZ) : round((stroke_s + 0.2) * RATE_HZ)])
            assert around.argmax() / RATE_HZ == pytest.approx(0.2, abs=0.02)
