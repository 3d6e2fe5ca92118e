import math
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelrank.features.audio import Soundscape, listen, reactions
from reelrank.features.sound_frames import frame_count, frames_of
from reelrank.records import Span

DURATION_S = 120.0
RALLIES = [Span(10, 20), Span(50, 55), Span(90, 100)]
CALM_TALK = [(30, 45, 120, -14), (68, 85, 120, -14)]


def heard(cheers=(), talk=()):
    """A soundscape of cheers (start, end, level) and talk (start, end, pitch, effort) over a quiet court."""
    crowd, speech, effort_db = np.zeros((3, frame_count(DURATION_S)), np.float32)
    pitch_hz = np.full_like(crowd, np.nan)
    for start_s, end_s, level in cheers:
        crowd[frames_of(Span(start_s, end_s))] = level**2
    for start_s, end_s, pitch, effort in talk:
        frames = frames_of(Span(start_s, end_s))
        speech[frames], pitch_hz[frames], effort_db[frames] = 1, pitch, effort
    energy = crowd + 0.03**2 * speech + 1e-6
    return Soundscape(
        energy, np.sign(crowd), crowd / energy, speech, pitch_hz, effort_db, *np.zeros((3, len(energy)))
    )


def react(soundscape, rallies=RALLIES, **options):
    return reactions(soundscape, rallies, DURATION_S, **options).each


def unmeasured(found):
    return [[math.isnan(value) for value in astuple(reaction)[1:]] for reaction in found]


def test_cheers_give_their_length_and_energy_and_no_cheer_is_zero():
    loud, none, soft = react(heard([(20, 26, 0.2), (101, 104, 0.1)]))
    assert (loud.cd, loud.end_s, soft.cd, soft.end_s) == pytest.approx((6, 26, 3, 104), abs=0.1)
    assert loud.ace == pytest.approx(2 * soft.ace, rel=0.01)
    assert (none.ace, none.cd, none.end_s) == (0, 0, 55)


def test_a_commentator_over_the_cheer_adds_no_energy_to_it():
    alone, talked_over, _ = react(heard([(20, 26, 0.05), (55, 61, 0.05)], [(55, 59, 120, -14)]))
    assert talked_over.ace == pytest.approx(alone.ace, rel=0.01)


def test_a_gasp_during_the_rally_counts_but_a_much_later_cheer_does_not():
    first, *_ = react(heard([(14, 16, 0.1), (20, 23, 0.1), (35, 40, 0.1)]))
    assert (first.cd, first.end_s) == pytest.approx((5, 23), abs=0.1)


def test_a_cheer_that_runs_into_the_next_rally_stops_counting_there():
    first, second = react(heard([(20, 30, 0.1)]), [Span(10, 20), Span(27, 40)])
    assert (first.cd, first.end_s, second.cd) == pytest.approx((7, 27, 0), abs=0.1)


def test_excited_speech_gives_its_pitch_and_length_and_calm_speech_the_calm_pitch():
    talk = [*CALM_TALK, (22, 27, 200, -5), (56, 60, 125, -14)]
    excited, calm, silent = react(heard([(20, 24, 0.1)], talk))
    assert (excited.apes, excited.esd, excited.end_s) == pytest.approx((200, 5, 27), abs=0.1)
    assert (calm.apes, calm.esd, calm.end_s) == (pytest.approx(120, abs=1), 0, 55)
    assert (silent.apes, silent.esd) == (calm.apes, 0)


def rises_in_small_steps(values, whole):
    assert (values[0], values[-1]) == (0, pytest.approx(whole, abs=0.1))
    assert all(0 <= step < whole / 4 for step in np.diff(values))


def test_speech_that_is_barely_raised_counts_in_part():
    talks = ([*CALM_TALK, (21, 24, 120 * 2 ** (step / 12), -14)] for step in np.arange(2, 6.1, 0.25))
    rises_in_small_steps([react(heard([(20, 24, 0.1)], talk))[0].esd for talk in talks], 3)


def test_a_cheer_that_comes_rather_late_counts_in_part():
    cheers = ([(start_s, start_s + 4, 0.1), (55, 58, 0.1)] for start_s in np.arange(24.2, 21.7, -0.2))
    rises_in_small_steps([react(heard(each))[0].cd for each in cheers], 4)


def test_a_doubtful_cheer_counts_in_part():
    def cd(probability):
        soundscape = heard([(20, 26, 0.1)])
        return react(changed(soundscape, "cheer_probability", probability, Span(22, 26)))[0].cd

    lengths_s = np.array([cd(probability) for probability in np.arange(0.4, 1, 0.04)])
    rises_in_small_steps(lengths_s - lengths_s[0], 4)


def test_a_shout_that_begins_about_the_serve_counts_in_part():
    soundscape = heard([(20, 24, 0.1)], [*CALM_TALK, (10, 11.9, 200, -5)])
    rallies = ([Span(start_s, 20), *RALLIES[1:]] for start_s in np.arange(11.1, 9.85, -0.1))
    lengths_s = [react(soundscape, each)[0].esd for each in rallies]
    rises_in_small_steps(lengths_s, 1.9)


def test_a_grunt_is_no_excited_speech():
    first, *_ = react(heard([(20, 24, 0.1)], [*CALM_TALK, (19.6, 20, 350, -2)]))
    assert (first.apes, first.esd) == (pytest.approx(120), 0)


def test_the_stir_before_a_cheer_is_not_part_of_it():
    first, *_ = react(heard([(17, 20, 0.012), (20, 24, 0.1)]))
    assert first.cd == pytest.approx(4, abs=0.6)


def test_a_high_voice_is_not_an_excited_one():
    talk = [(start_s, end_s, 220, -14) for start_s, end_s, *_ in [*CALM_TALK, (21, 26)]]
    first, *_ = react(heard([(20, 24, 0.1)], talk))
    assert (first.apes, first.esd) == (pytest.approx(220), 0)


def test_two_commentators_are_each_held_to_their_own_calm():
    talk = [
        (30, 48, 110, -14),
        (66, 88, 200, -13),
        (21, 25, 200, -13),
        (56, 60, 200, -4),
        (101, 105, 300, -6),
    ]
    her_calm, his_excited, her_excited = react(heard([(20, 24, 0.1)], talk))
    assert (her_calm.esd, his_excited.esd, her_excited.esd) == pytest.approx((0, 4, 4), abs=0.1)


def test_without_sound_nothing_is_measured():
    found = react(listen([]))
    assert unmeasured(found) == [[True] * 4] * 3
    assert [reaction.end_s for reaction in found] == [20, 55, 100]


def test_a_crowd_without_a_commentator_leaves_speech_unmeasured():
    umpire = [(27, 28, 130, -10), (58, 59, 190, -5)]
    assert unmeasured(react(heard([(20, 24, 0.1)], umpire))) == [[False, True, False, True]] * 3


def test_a_broadcast_from_an_empty_arena_still_has_its_commentator():
    assert unmeasured(react(heard(talk=CALM_TALK))) == [[True, False, True, False]] * 3


@pytest.mark.parametrize(("mode", "chat"), [("fixed", CALM_TALK), ("broadcast", [(30, 36, 120, -14)])])
def test_a_voice_beside_the_camera_moves_nothing(mode, chat):
    assert repr(react(heard(talk=[*chat, (20, 23, 260, -2)]), mode=mode)) == repr(react(listen([])))


def test_a_noise_that_stops_before_the_last_shot_is_no_crowd():
    assert unmeasured(react(heard([(12, 17, 0.1)]))) == [[True] * 4] * 3


def silent_from(soundscape, start_s):
    soundscape.energy[frame_count(start_s) :] = 0
    return soundscape


def test_a_rally_after_the_sound_has_ended_is_unmeasured_and_not_uncheered():
    found = react(silent_from(heard([(20, 24, 0.1)], CALM_TALK), 86))
    assert unmeasured(found) == [[False] * 4, [False] * 4, [True] * 4]
    assert found[1].cd == 0


def test_a_track_of_nothing_but_cheers_still_measures_their_absence():
    soundscape = heard([(20, 24, 0.1), (24, 25, 0.003)])
    soundscape.energy[soundscape.crowd_share == 0] = 0
    assert [reaction.cd for reaction in react(soundscape)] == pytest.approx([4, 0, 0], abs=0.2)


def test_no_rallies_have_no_reactions():
    assert react(heard([(20, 24, 0.1)]), []) == []


def test_the_excited_phrases_are_given_even_between_rallies():
    soundscape = heard([(20, 24, 0.1)], [*CALM_TALK, (22, 25, 200, -5), (110, 113, 200, -5)])
    excited = reactions(soundscape, RALLIES, DURATION_S).excited
    assert [phrase.start_s for phrase in excited] == pytest.approx([22, 23.5, 110, 111.5], abs=0.1)


def test_a_reaction_ends_where_a_break_begins():
    soundscape = heard([(20, 29, 0.1)], [*CALM_TALK, (24, 29, 200, -5)])
    first, *_ = react(soundscape, breaks=[Span(23, 29.5)])
    assert (first.cd, first.esd, first.end_s) == pytest.approx((3, 0, 23), abs=0.1)


def test_what_is_heard_in_a_break_changes_no_other_rally():
    cheers, talk = [(20, 24, 0.1), (100, 103, 0.05)], [(21, 24, 200, -5), (26, 40, 120, -14)]
    advert = heard([*cheers, (70, 80, 0.9)], [*talk, (46, 86, 80, -14)])
    rallies, breaks = [RALLIES[0], RALLIES[2]], [Span(45, 88)]
    assert react(advert, rallies, breaks=breaks) == react(heard(cheers, talk), rallies, breaks=breaks)


def test_a_cheered_recap_gives_a_club_match_no_crowd_and_no_commentator():
    found = react(heard([(55, 60, 0.1)], [(46, 86, 120, -14)]), breaks=[Span(45, 88)])
    assert unmeasured(found) == [[True] * 4] * 3


def test_a_rally_inside_a_break_is_measured_up_to_the_end_of_the_break():
    first, inside, _ = react(heard([(20, 24, 0.1), (55, 65, 0.1)]), breaks=[Span(45, 58)])
    assert (inside.cd, inside.end_s) == pytest.approx((3, 58), abs=0.1)
    assert inside.ace == pytest.approx(first.ace, rel=0.01)


def test_a_video_that_is_all_break_has_no_sound_features():
    found = react(heard([(20, 24, 0.1)], CALM_TALK), breaks=[Span(0, DURATION_S)])
    assert unmeasured(found) == [[True] * 4] * 3


SOLD = ([(20, 24, 0.1), (25, 29, 0.1)], [*CALM_TALK, (21, 24, 200, -5), (24.5, 30, 200, -5)])
"""A reaction until 24 s, and then an advert's canned cheer and excited voice."""


def changed(soundscape, name, value, *spans):
    for span in spans:
        getattr(soundscape, name)[frames_of(span)] = value
    return soundscape


@pytest.mark.parametrize("energy", [0, 1e-9])
def test_a_reaction_ends_where_the_venue_s_sound_drops_out(energy):
    first, *_ = react(changed(heard(*SOLD), "energy", energy, Span(24, 24.5)))
    assert (first.cd, first.esd, first.end_s) == pytest.approx((4, 3, 24), abs=0.2)


def test_a_fault_in_the_stream_does_not_end_a_cheer():
    first, *_ = react(changed(heard([(20, 28, 0.1)]), "energy", 0, Span(23, 23.2)))
    assert first.end_s == pytest.approx(28, abs=0.1)


def test_a_reaction_ends_where_music_takes_over():
    first, *_ = react(changed(heard(*SOLD), "sustain", 0.4, Span(24.5, 45)))
    assert (first.cd, first.esd, first.end_s) == pytest.approx((4, 3, 24), abs=0.6)


@pytest.mark.parametrize("music", [Span(21, 45), Span(0, DURATION_S), Span(24.5, 26)])
def test_music_that_is_cheered_through_or_always_there_or_brief_ends_nothing(music):
    assert react(changed(heard(*SOLD), "sustain", 0.4, music)) == react(heard(*SOLD))


def test_music_after_most_points_is_the_hall_s():
    rallies = [Span(start_s, start_s + 4) for start_s in range(0, 120, 20)]
    cheers = [(rally.end_s, rally.end_s + 2, 0.1) for rally in rallies]
    talk = [(r.end_s + s, r.end_s + s + 4, pitch, -9) for r in rallies for s, pitch in ((2, 200), (9, 120))]
    jingles = [Span(rally.end_s + 2, rally.end_s + 15) for rally in rallies]
    with_music = changed(heard(cheers, talk), "sustain", 0.4, *jingles)
    assert react(with_music, rallies) == react(heard(cheers, talk), rallies)


def test_a_commentator_who_says_little_keeps_his_own_calm():
    talk = [(30, 37.5, 110, -14), (38, 49, 200, -13), (60, 88, 200, -13), (21, 25, 170, -4)]
    first, *_ = react(heard([(20, 24, 0.1)], talk))
    assert first.esd == pytest.approx(4, abs=0.1)


times_s = st.lists(st.floats(0, DURATION_S), min_size=2, max_size=12, unique=True).map(sorted)


@given(rally_s=times_s, cheer_s=times_s, shout_s=times_s, break_s=times_s, music_s=times_s)
def test_a_reaction_stays_before_the_next_rally_and_break(rally_s, cheer_s, shout_s, break_s, music_s):
    def pairs(times_s):
        return list(zip(times_s[::2], times_s[1::2], strict=False))

    rallies = [Span(*pair) for pair in pairs(rally_s)]
    talk = [*CALM_TALK, *((*pair, 240, -3) for pair in pairs(shout_s))]
    soundscape = heard([(*pair, 0.1) for pair in pairs(cheer_s)], talk)
    changed(soundscape, "sustain", 0.4, *(Span(*pair) for pair in pairs(music_s)))
    breaks = [Span(*pair) for pair in pairs(break_s)]
    found = react(soundscape, rallies, breaks=breaks)
    limits_s = [*(rally.start_s for rally in rallies[1:]), DURATION_S]
    for rally, reaction, limit_s in zip(rallies, found, limits_s, strict=True):
        assert rally.end_s <= reaction.end_s <= limit_s
        assert not any(rally.end_s < pause.start_s < reaction.end_s for pause in breaks)
        room_s = min([limit_s, *(b.start_s for b in breaks if b.start_s > rally.end_s)]) - rally.start_s
        assert not reaction.cd > room_s + 0.1
        assert not reaction.esd > room_s + 0.1
        assert not reaction.apes <= 0
