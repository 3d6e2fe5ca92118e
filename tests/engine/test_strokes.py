import numpy as np
import pytest

import reelrank
from reelrank import Span
from reelrank.features.hits import NO_HITS, Hits
from reelrank.features.strokes import find_strokes
from reelrank.features.swings import swing_rate
from reelrank.sample import make_sample
from tests.engine.runners import players, stroke_times_s

SEEDS = range(4)


def match(seed, tempo_s, counts=(6, 14, 9, 20)):
    """The rallies with their sides, and the true strokes of each. One starts every 40 s."""
    rng = np.random.default_rng(seed)
    true = [40 * index + stroke_times_s(rng, count, tempo_s) for index, count in enumerate(counts)]
    spans = [Span(times_s[0] - 0.7, times_s[-1] + 0.7) for times_s in true]
    return [(span, players(rng, span, times_s)) for span, times_s in zip(spans, true, strict=True)], true


def heard(times_s, strength=0.95):
    return Hits(np.sort(times_s), np.full(len(times_s), strength))


def counts(strokes):
    return [len(times_s) for times_s in strokes]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("tempo_s", [0.45, 0.9, 1.4])
@pytest.mark.parametrize("strength", [0.95, 0.4])
def test_hits_are_the_strokes_at_any_tempo_and_in_a_dull_hall(seed, tempo_s, strength):
    played, true = match(seed, tempo_s)
    found = find_strokes(played, heard(np.concatenate(true), strength), [], 160)
    assert np.concatenate(found) == pytest.approx(np.concatenate(true))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bounce_is_no_stroke(seed):
    played, true = match(seed, 1.3)
    times_s = np.concatenate([np.c_[hits_s, hits_s + 0.8].ravel()[:-1] for hits_s in true])
    hits = Hits(times_s, np.where(np.isin(times_s, np.concatenate(true)), 0.95, 0.2))
    assert counts(find_strokes(played, hits, [], 160)) == counts(true)


@pytest.mark.parametrize("seed", SEEDS)
def test_strokes_that_the_crowd_drowns_are_filled_in(seed):
    played, true = match(seed, 1.2)
    roar = Span(true[3][8] - 0.4, true[3][10] + 0.4)
    audible_s = np.setdiff1d(np.concatenate(true), true[3][8:11])
    assert find_strokes(played, heard(audible_s), [roar], 160)[3] == pytest.approx(true[3], abs=0.4)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("tempo_s", [0.8, 1.4])
def test_a_mute_video_is_counted_from_the_picture(seed, tempo_s):
    played, true = match(seed, tempo_s)
    assert counts(find_strokes(played, NO_HITS, [], 160)) == pytest.approx(counts(true), abs=1)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_sound_of_another_game_is_ignored(seed):
    played, _ = match(seed, 1.3)
    other = heard(stroke_times_s(np.random.default_rng(seed + 10), 240, 0.6))
    assert find_strokes(played, other, [], 160) == find_strokes(played, NO_HITS, [], 160)


def test_hits_are_enough_where_nobody_could_be_followed():
    played, true = match(0, 1.0)
    unseen = [(span, []) for span, _ in played]
    assert counts(find_strokes(unseen, heard(np.concatenate(true)), [], 160)) == counts(true)


def test_with_nothing_seen_or_heard_nothing_is_claimed():
    assert find_strokes([(Span(0, 9), [])], NO_HITS, [], 9) == [()]
    assert find_strokes([], NO_HITS, [], 9) == []
    assert np.isnan(swing_rate([], Span(0, 9)))


@pytest.mark.parametrize("length_s", [0.03, 0.25, 1.2, 400])
def test_strokes_lie_in_order_within_a_rally_of_any_length(length_s):
    rng, span = np.random.default_rng(0), Span(0, length_s)
    times_s = stroke_times_s(rng, 800, 0.5) - 0.99
    (found,) = find_strokes([(span, players(rng, span, times_s))], heard(times_s).within(span), [], length_s)
    assert len(found) == pytest.approx((times_s <= length_s).sum(), abs=1)
    assert (np.diff([0, *found, length_s]) >= 0).all()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("tempo_s", [0.9, 1.2, 1.6])
def test_the_swing_rate_follows_the_tempo(seed, tempo_s):
    ((span, sides),), _ = match(seed, tempo_s, [20])
    assert swing_rate(sides, span) == pytest.approx(1 / tempo_s, rel=0.35)


def test_the_strokes_of_the_drawn_match_reach_its_segments(tmp_path):
    true = make_sample(tmp_path / "match.mp4", seed=5, rallies=3).rallies
    analysis = reelrank.analyse(tmp_path / "match.mp4")
    for segment, rally in zip(analysis.segments, true, strict=True):
        assert segment.strokes_s == pytest.approx(rally.strokes_s, abs=0.1)
        assert np.isfinite(segment.swing_rate)
        assert set(segment.strokes_s) <= set(analysis.observations.hits_s)
