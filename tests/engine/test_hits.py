import numpy as np
import pytest
from scipy.signal import butter, sosfilt

from reelrank import Span
from reelrank.features.hits import find_hits
from reelrank.features.soundscape import listen
from reelrank.media.sound import RATE_HZ
from reelrank.sample import voice

NOTES_HZ = np.outer([196, 247, 294], range(1, 7)).ravel()


def hush(rng, seconds):
    return 0.002 * rng.standard_normal(round(seconds * RATE_HZ))


def knock(rng, peak=0.3):
    return peak * rng.standard_normal(1600) * np.exp(-np.arange(1600) / 130)


def squeak(rng):
    sections = butter(6, 2500, "highpass", fs=RATE_HZ, output="sos")
    return 0.1 * sosfilt(sections, rng.standard_normal(2400)) * np.exp(-np.arange(2400) / 900)


def mixed(track, events):
    for time_s, sound in events:
        part = track[round(time_s * RATE_HZ) :][: len(sound)]
        part += sound[: len(part)]
    return track.astype(np.float32)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("tempo_s", [0.4, 1.3])
def test_hits_are_timed_and_bounces_and_shoes_left_out(seed, tempo_s):
    rng = np.random.default_rng(seed)
    true_s = 1 + np.cumsum(tempo_s * rng.uniform(0.9, 1.2, 8))
    events = [(time_s, knock(rng, rng.uniform(0.15, 0.3))) for time_s in true_s]
    events += [(time_s - 0.2, knock(rng, 0.015)) for time_s in true_s]
    events += [(time_s, squeak(rng)) for time_s in (0.5, true_s[-1] + 0.7)]
    assert listen([mixed(hush(rng, true_s[-1] + 2), events)]).hits.clear_s == pytest.approx(true_s, abs=0.03)


def test_gain_changes_nothing():
    rng = np.random.default_rng(0)
    track = mixed(hush(rng, 8), [(time_s, knock(rng, 0.02 * time_s)) for time_s in range(1, 7)])
    loud, quiet = (listen([track * np.float32(gain)]).hits for gain in (1, 0.05))
    assert quiet.times_s == pytest.approx(loud.times_s)
    assert quiet.strengths == pytest.approx(loud.strengths, abs=1e-3)


def test_hardly_one_clap_in_a_hundred_passes_for_a_hit():
    rng = np.random.default_rng(0)
    claps = [(time_s, knock(rng, rng.uniform(0.02, 0.2))) for time_s in rng.uniform(0, 10, 400)]
    assert len(listen([mixed(hush(rng, 10), claps)]).hits.clear_s) <= 4


@pytest.mark.parametrize("beat_s", [0.21, 0.25, 0.3])
def test_drums_are_not_a_rally(beat_s):
    rng = np.random.default_rng(0)
    drums = [(index * beat_s, knock(rng, 0.1 if index % 2 else 0.3)) for index in range(1, 50)]
    assert not len(listen([mixed(hush(rng, 50 * beat_s), drums)]).hits.clear_s)


def test_loose_drumming_among_held_notes_is_not_a_rally():
    rng = np.random.default_rng(0)
    chord = sum(
        0.01 * np.sin(2 * np.pi * pitch_hz * np.arange(10 * RATE_HZ) / RATE_HZ) for pitch_hz in NOTES_HZ
    )
    drums = [(time_s, knock(rng, 0.15)) for time_s in np.cumsum(rng.uniform(0.5, 0.9, 12))]
    assert not len(listen([mixed(hush(rng, 10) + chord, drums)]).hits.clear_s)


def test_talk_is_not_a_rally():
    rng = np.random.default_rng(0)
    talk = 0.06 * voice.speak(rng, 10, 130, effort=0)
    talk = np.interp(np.arange(0, len(talk), voice.RATE_HZ / RATE_HZ), np.arange(len(talk)), talk)
    assert len(listen([mixed(hush(rng, 11), [(0.5, talk)])]).hits.clear_s) <= 2


@pytest.mark.parametrize("samples", [0, 600, 3 * RATE_HZ])
def test_silence_and_plain_noise_hold_no_hits(samples):
    noise = np.random.default_rng(0).standard_normal(samples, np.float32)
    for track in (noise, 0 * noise):
        assert not len(listen([track]).hits.clear_s)


def test_a_span_keeps_its_own_hits():
    impact_db = np.zeros(400, np.float32)
    impact_db[[50, 150, 250]] = 45
    assert find_hits(impact_db).within(Span(3, 6)).times_s == pytest.approx([4.8], abs=0.03)
