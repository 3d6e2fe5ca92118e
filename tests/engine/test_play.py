import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reelrank import Span
from reelrank.features.sound_frames import FRAME_S
from reelrank.features.soundscape import Soundscape
from reelrank.segments.play import find_play
from reelrank.segments.shots import Shot
from reelrank.segments.steps import STEP, STEP_S
from reelrank.spans import pauses_s, within


def shot_of(rallies, length_s):
    """One player, who runs to and fro in the rallies and fidgets between them."""
    steps = np.zeros(round(length_s / STEP_S), STEP)
    steps["since_s"] = STEP_S * np.arange(len(steps))
    steps["time_s"], steps["camera"] = steps["since_s"] + STEP_S, (1, 0)
    playing = within(steps["time_s"], rallies)
    player = steps["movers"][:, 0]
    player["place"] = 0.9 + 0.7j + 0.08 * np.cumsum(playing * np.cos(2.4 * steps["time_s"]))
    player["height"], player["width"], player["area"] = 0.2, 0.1, np.where(playing, 0.012, 0.002)
    return Shot(0, length_s, steps, np.zeros(0))


def sound_of(hits_s, length_s):
    struck = np.zeros(round(length_s / FRAME_S), np.float32)
    struck[(np.array(hits_s) / FRAME_S).astype(int)] = 1
    none = 0 * struck
    return Soundscape(1e-6 + 0.01 * struck, none, none, none, none + np.nan, none, 50 * struck, none, none)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_bounces_beside_a_short_pause_do_not_make_rallies_overlap(seed):
    rng = np.random.default_rng(seed)
    edges_s = 3 + rng.uniform((3, 3), (9, 7), (10, 2)).cumsum().reshape(-1, 2)
    rallies, length_s = [Span(*pair) for pair in edges_s], edges_s.max() + 4
    hits_s = [hit_s for rally in rallies for hit_s in np.arange(rally.start_s, rally.end_s, 1.1)]
    bounces_s = edges_s + rng.uniform((-1.5, 0), (0, 1.5), edges_s.shape)
    found = find_play(
        [shot_of(rallies, length_s)], "broadcast", sound_of([*hits_s, *bounces_s.flat], length_s)
    )
    assert min(pauses_s(found)) >= 0
