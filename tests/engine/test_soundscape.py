import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from silero_vad import load_silero_vad

from benchmarks import sound_synthesis as synth
from reelrank.features.adverts import MUSIC
from reelrank.features.audio import listen, warm_up
from reelrank.features.pitch import track_pitch
from reelrank.features.sound_frames import FRAME_S, HOP, STRETCH_FRAMES
from reelrank.features.spectrum import on_one_thread, spectrum_of
from reelrank.features.speech import speech_probability
from reelrank.media.sound import RATE_HZ
from reelrank.records import Span

SOUND_S = synth.LENGTH / RATE_HZ


def quiet(seconds):
    return 0.001 * np.random.default_rng(1).standard_normal(int(seconds * RATE_HZ), np.float32)


def track_with(sound, at_s=4.0, seconds=14.0):
    track = quiet(seconds)
    track[int(at_s * RATE_HZ) :][: len(sound)] += 0.05 * sound
    return track


def in_a_hall(make):
    rng = np.random.default_rng(11)
    return synth.in_room(rng, make(rng))


@pytest.mark.parametrize("make", [synth.applause, synth.shouting])
def test_a_crowd_is_heard_from_its_start_to_its_end(make):
    (cheer,) = listen([track_with(in_a_hall(make))]).cheers
    assert (cheer.start_s, cheer.end_s) == pytest.approx((4, 4 + SOUND_S), abs=0.5)


@pytest.mark.parametrize("make", [synth.noise, synth.chords, synth.play, synth.quick_play, synth.traffic])
def test_wind_music_hits_and_traffic_are_not_cheers(make):
    assert listen([track_with(in_a_hall(make))]).cheers == ()


def test_a_steady_din_is_not_a_cheer_even_before_a_silent_end_card():
    din = np.tile(0.05 * in_a_hall(synth.roar), 4)
    assert listen([din, np.zeros(5 * RATE_HZ, np.float32)]).cheers == ()


def test_what_lies_at_the_bottom_of_the_scale_is_no_cheer():
    assert listen([track_with(in_a_hall(synth.applause)) * 10 ** (-52 / 20)]).cheers == ()


def test_a_quiet_studio_does_not_turn_the_din_beside_it_into_a_cheer():
    soundscape = listen([quiet(10), np.tile(0.05 * in_a_hall(synth.roar), 4)])
    assert soundscape.cheers
    assert soundscape.cheers_apart_from([Span(0, 10.5)]) == ()


def test_held_notes_are_sustained_and_wind_and_play_are_not():
    rng = np.random.default_rng(11)
    chords, wind, play = (
        listen([0.05 * make(rng)]).sustain.mean() for make in (synth.chords, synth.noise, synth.play)
    )
    assert chords > MUSIC > max(wind, play)


def test_a_cheer_across_the_seam_of_two_stretches_is_one_cheer():
    start_s = STRETCH_FRAMES * FRAME_S - 2
    (cheer,) = listen([track_with(in_a_hall(synth.applause), start_s, start_s + 10)]).cheers
    assert (cheer.start_s, cheer.end_s) == pytest.approx((start_s, start_s + SOUND_S), abs=0.5)


@settings(max_examples=5)
@given(size=st.integers(300, 2_000_000))
def test_the_size_of_the_blocks_does_not_matter(size):
    track = track_with(in_a_hall(synth.applause), 63, 70)
    whole, pieces = listen([track]), listen(track[i : i + size] for i in range(0, len(track), size))
    assert len(whole.energy) == len(track) // HOP
    for field in fields(whole):
        np.testing.assert_array_equal(getattr(pieces, field.name), getattr(whole, field.name))


@settings(max_examples=10)
@given(gain_db=st.floats(-40, 12), offset=st.floats(-0.1, 0.1))
def test_gain_and_offset_do_not_matter(gain_db, offset):
    track = track_with(in_a_hall(synth.shouting))
    assert listen([(track + offset) * 10 ** (gain_db / 20)]).cheers == listen([track]).cheers


@pytest.mark.parametrize("delay", [336, 1105, 2112])
def test_an_encoder_s_delay_hardly_changes_what_is_heard(delay):
    track = track_with(in_a_hall(synth.shouting) + in_a_hall(synth.play))
    prompt, delayed = (listen([np.roll(track, by)]) for by in (0, delay))
    lag = delayed.energy.argmax() - prompt.energy.argmax()
    assert abs(lag - delay / HOP) <= 1
    for name in ("energy", "cheer_probability", "crowd_share"):
        heard, again = getattr(prompt, name), np.roll(getattr(delayed, name), -lag)
        assert again[60:-60] == pytest.approx(heard[60:-60], abs=0.1 * float(heard.max())), name


@pytest.mark.parametrize("samples", [0, 1, HOP, 3 * HOP + 7, RATE_HZ // 2])
def test_a_moment_of_sound_holds_nothing(samples):
    soundscape = listen([quiet(1)[:samples]])
    assert (soundscape.cheers, soundscape.phrases) == ((), ())


def test_the_samples_are_not_kept():
    minute = np.zeros(60 * RATE_HZ, np.float32)
    tracemalloc.start()
    listen(minute.copy() for _ in range(30))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * minute.nbytes


def test_silence_loads_no_heavy_library():
    program = (
        "import sys, numpy; from reelrank.features.audio import listen;"
        "assert listen([numpy.zeros(99_000, 'f')]).cheers == listen([]).cheers == ();"
        "assert not {'torch', 'librosa'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_listening_leaves_torch_its_threads():
    program = (
        "import torch; torch.set_num_threads(3); from reelrank.features.audio import warm_up; warm_up();"
        "assert torch.get_num_threads() == 3"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_other_threads_keep_their_count_while_one_listens():
    usual = torch.get_num_threads()
    torch.set_num_threads(3)
    with on_one_thread(), ThreadPoolExecutor(1) as other:
        counts = torch.get_num_threads(), other.submit(torch.get_num_threads).result()
    torch.set_num_threads(usual)
    assert counts == (1, 3)


def test_warming_up_needs_no_input():
    warm_up()


def test_all_frames_at_once_give_what_silero_gives_one_by_one():
    samples = torch.tensor(0.1 * in_a_hall(synth.play)[: 60 * HOP], dtype=torch.float32)
    expected = load_silero_vad().audio_forward(samples[None], RATE_HZ)[0].detach().numpy()
    assert speech_probability(samples) == pytest.approx(expected, rel=0.01, abs=1e-5)


@settings(max_examples=25)
@given(pitch_hz=st.floats(75, 550))
def test_pitch_is_found_through_noise(pitch_hz):
    times_s = np.arange(32 * HOP) / RATE_HZ
    voice = sum(np.sin(2 * np.pi * pitch_hz * n * times_s) / n for n in range(1, 12))
    noisy = synth.unit(voice) + 0.3 * np.random.default_rng(0).normal(size=len(voice))
    found_hz, _ = track_pitch(spectrum_of(noisy.astype(np.float32)).power)
    assert found_hz[1:-1] == pytest.approx(pitch_hz, rel=0.025)
