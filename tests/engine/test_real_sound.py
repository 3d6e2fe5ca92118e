import math

import pytest

from benchmarks.sound_data import read_sound
from reelrank.features.audio import listen, reactions
from reelrank.media.sound import RATE_HZ
from reelrank.records import Span


def reaction_in(path, rally, mode):
    sound = read_sound(path)
    (reaction,) = reactions(listen([sound]), [rally], len(sound) / RATE_HZ, mode).each
    return reaction


@pytest.mark.parametrize(
    ("name", "rally", "commentated"),
    [
        ("us_open_long_rally_applause_replay_square", Span(0.1, 32), True),
        ("laver_cup_doubles_point_reaction_portrait", Span(0, 6.6), True),
        ("us_open_75s_rally_celebration_end_card", Span(0, 75.3), False),
    ],
)
def test_the_applause_after_a_broadcast_rally_is_measured(data, name, rally, commentated):
    reaction = reaction_in(data / f"footage/tennis_cuts/{name}.mp4", rally, "broadcast")
    assert reaction.cd > 5
    assert reaction.ace > 0.5
    assert reaction.end_s > rally.end_s + 3
    assert math.isfinite(reaction.apes) == commentated


@pytest.mark.parametrize("mode", ["broadcast", "fixed"])
@pytest.mark.parametrize(
    ("name", "rally"),
    [
        ("table_tennis_club_side_one_rally_sound", Span(1.1, 8.6)),
        ("tennis_amateur_clay_one_rally_sound", Span(0, 8.4)),
    ],
)
def test_a_club_has_no_sound_features(data, name, rally, mode):
    reaction = reaction_in(data / f"footage/fixed_camera/{name}.mp4", rally, mode)
    assert all(map(math.isnan, (reaction.ace, reaction.apes, reaction.cd, reaction.esd)))
