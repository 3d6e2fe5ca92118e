import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelrank.media.clock import Clock
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from tests.engine.media.clips import beeps_s, write_clip

BYTES_PER_S = 100_000


@st.composite
def clocks(draw):
    """Runs stored one after the other, whose timestamps may jump either way and repeat."""
    stretches, position = [], 0
    for timestamp_s, length_s in draw(
        st.lists(
            st.tuples(st.sampled_from([0, 1.4]) | st.floats(0, 9e4), st.floats(1, 4e3)),
            min_size=1,
            max_size=6,
        )
    ):
        stretches.append((timestamp_s, length_s, position))
        position += round(length_s * BYTES_PER_S)
    return Clock.joining(stretches)


@given(clocks(), st.floats(0, 0.999))
def test_a_time_maps_to_a_timestamp_and_back(clock, share):
    time_s = share * clock.duration_s
    run = clock.run_at(time_s)
    position = run.position + int((time_s - run.start_s) * BYTES_PER_S)
    assert clock.time_s(clock.timestamp_s(time_s), position) == pytest.approx(time_s, abs=1e-6)


@given(clocks())
def test_runs_follow_each_other_from_zero(clock):
    edges_s = np.cumsum([0, *(run.length_s for run in clock.runs)])
    assert [*(run.start_s for run in clock.runs), clock.duration_s] == pytest.approx(edges_s)


@given(clocks())
def test_sound_stored_just_before_its_picture_joins_the_new_run(clock):
    for run in clock.runs[1:]:
        assert clock.time_s(run.timestamp_s - 0.02, run.position - 500) == pytest.approx(run.start_s - 0.02)


@given(clocks())
def test_a_clock_survives_json(clock):
    assert Clock.from_json(json.loads(json.dumps(clock.to_json()))) == clock


@pytest.mark.parametrize(("sound_spans_s", "duration_s"), [([(0, 6)], 6), ([(0, 2), (5, 6)], 3)])
def test_a_gap_in_the_picture_is_closed_unless_sound_plays_through_it(tmp_path, sound_spans_s, duration_s):
    path = write_clip(
        tmp_path / "gap.ts", keep=lambda time_s: not 2 <= time_s < 5, sound_spans_s=sound_spans_s
    )
    source = probe(path)
    assert source.duration_s == pytest.approx(duration_s, abs=0.05)
    sound = np.concatenate(list(sound_blocks(source)))
    assert beeps_s(sound, RATE_HZ) == pytest.approx(np.arange(duration_s) + 0.5, abs=0.05)
