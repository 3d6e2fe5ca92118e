import numpy as np
import pytest

from reelrank.features.audio import listen, reactions
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks


@pytest.fixture(scope="module")
def sound(short_sample):
    return np.concatenate(list(sound_blocks(probe(short_sample.path))))


def measured(sound, truth):
    return reactions(listen([sound]), [rally.span for rally in truth.rallies], truth.duration_s).each


def test_the_sample_s_cheers_are_heard_behind_its_commentator(sound, short_sample):
    found, rallies = measured(sound, short_sample.truth), short_sample.truth.rallies
    assert [r.cd for r in found] == pytest.approx([rally.cheer_s for rally in rallies], abs=0.8)
    assert list(np.argsort([r.ace for r in found])) == list(np.argsort([r.cheer_gain for r in rallies]))


def test_the_sample_s_excited_voice_is_told_from_its_calm_one(sound, short_sample):
    found, rallies = measured(sound, short_sample.truth), short_sample.truth.rallies
    assert [r.esd for r in found] == pytest.approx([rally.excited_s for rally in rallies], abs=0.4)
    assert [r.apes for r in found] == pytest.approx([rally.excited_pitch_hz for rally in rallies], rel=0.06)


def test_gain_changes_no_feature(sound, short_sample):
    loud, quiet = (
        [(r.ace, r.apes, r.cd, r.esd) for r in measured(gain * sound, short_sample.truth)]
        for gain in (1, 0.03)
    )
    np.testing.assert_allclose(quiet, loud, rtol=0.01)


def test_digital_silence_after_the_match_changes_no_feature(sound, short_sample):
    plain, padded = (
        [(r.ace, r.apes, r.cd, r.esd) for r in measured(np.pad(sound, (0, samples)), short_sample.truth)]
        for samples in (0, 900 * RATE_HZ)
    )
    np.testing.assert_allclose(padded, plain, rtol=0.05)
