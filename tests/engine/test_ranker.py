from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import spearmanr

import reelrank
from reelrank import BadInput, Ranker
from tests.simulated import TYPICAL, analysed_match, match

AMMV, DSR, ACE, APES, HD, CD, ESD = range(7)
SOUND = [ACE, APES, CD, ESD]

tables = arrays(
    float,
    st.tuples(st.integers(0, 30), st.just(7)),
    elements=st.one_of(st.floats(0, 1e4, allow_subnormal=False), st.just(np.nan)),
)


def panel_scores(latent):
    """A panel that loves length and motion, and dislikes noise."""
    return np.clip(0.55 + 0.14 * (latent[:, HD] + latent[:, AMMV] - latent[:, ACE]), 0.1, 1)


@pytest.fixture(scope="module")
def trained():
    return Ranker.fit([(features, panel_scores(latent)) for features, latent in (match(1, 80), match(2, 80))])


@given(tables)
def test_every_score_lies_on_the_scale(trained, features):
    for ranker in (Ranker(), trained):
        scores = ranker.score(features)
        assert scores.shape == (len(features),)
        assert ((scores >= 0.1) & (scores <= 1)).all()


@given(st.integers(0, 99), st.integers(1, 40))
def test_the_order_of_rows_does_not_matter(seed, rallies):
    features, _ = match(seed, rallies)
    order = np.random.default_rng(seed).permutation(rallies)
    assert Ranker().score(features[order]) == pytest.approx(Ranker().score(features)[order])


@pytest.mark.parametrize("column", range(7))
@pytest.mark.parametrize("rallies", [2, 5, 50])
def test_under_the_prior_more_of_any_feature_ranks_higher(column, rallies):
    features = np.tile(TYPICAL, (rallies, 1))
    features[:, column] *= np.linspace(0.5, 3, rallies)
    assert (np.diff(Ranker().score(features)) > 0).all()


def test_a_mute_match_drops_audio_and_still_ranks_by_length():
    features = np.tile(TYPICAL, (10, 1))
    features[:, HD], features[:, SOUND] = np.arange(3, 13), np.nan
    subspaces = Ranker().assess(features).subspaces
    assert np.isnan(subspaces[:, 1]).all()
    assert Ranker().score(features) == pytest.approx(subspaces[:, [0, 2]].mean(axis=1))
    assert (np.diff(Ranker().score(features)) > 0).all()


def test_a_constant_feature_is_as_neutral_as_a_missing_one():
    constant, missing = match(0, 6)[0], match(0, 6)[0]
    constant[:, CD], missing[:, CD] = 40, np.nan
    assert Ranker().score(constant) == pytest.approx(Ranker().score(missing))


def test_another_production_gets_the_same_scores():
    features, _ = match(0, 60)
    other = features * [2, 1, 4, 1.5, 1, 1, 1]  # a closer camera, a louder crowd, a higher voice
    assert Ranker().score(other) == pytest.approx(Ranker().score(features), abs=0.01)


def test_a_lone_rally_is_measured_against_the_reference():
    dull, typical, epic = (Ranker().score([TYPICAL * factor])[0] for factor in (0.3, 1, 3))
    assert dull < 0.4 < typical < 0.7 < epic


def test_training_learns_the_panel_and_carries_to_an_unseen_match(trained):
    features, latent = match(3)
    truth = panel_scores(latent)
    assert set(trained.submodels) == {"visual", "audio", "temporal"}
    assert spearmanr(trained.score(features), truth)[0] > spearmanr(Ranker().score(features), truth)[0] + 0.2
    assert np.sqrt(np.mean((trained.score(features) - truth) ** 2)) < 0.13
    assert (trained.score(features) >= 0.7).sum() >= 20


def test_a_subspace_that_training_never_saw_keeps_its_prior():
    features, latent = match(1, 40)
    mute = features.copy()
    mute[:, SOUND] = np.nan
    ranker = Ranker.fit([(mute, panel_scores(latent))])
    assert set(ranker.submodels) == {"visual", "temporal"}
    assert ranker.assess(features).subspaces[:, 1] == pytest.approx(Ranker().assess(features).subspaces[:, 1])


def test_a_stored_model_scores_exactly_as_before(trained):
    features, _ = match(4, 7)
    assert (Ranker.from_bytes(trained.to_bytes()).score(features) == trained.score(features)).all()


def test_an_analysis_serves_in_place_of_its_features():
    features, _ = match(0, 5)
    analysis = reelrank.Analysis(60, "broadcast", (), features)
    assert (Ranker().score(analysis) == Ranker().score(features)).all()


def test_an_analysis_whose_features_are_not_its_segments_is_refused():
    with pytest.raises(BadInput, match="a row per segment"):
        Ranker().score(replace(analysed_match(0, 5), features=match(0, 4)[0]))


def test_a_model_freezes_what_the_extras_usually_look_like():
    analysis, lone = analysed_match(0, 40), analysed_match(1, 1)
    truth = panel_scores(match(0, 40)[1])
    stored = Ranker.from_bytes(Ranker.fit([(analysis, truth)]).to_bytes())
    stated = Ranker().assess(lone).standard[:, 7:]
    assert stored.assess(lone).standard[:, 7:] != pytest.approx(stated)
    assert Ranker.fit([(analysis.features, truth)]).assess(lone).standard[:, 7:] == pytest.approx(stated)


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        ([0.2, 0.9, 0.5] + [np.nan] * 9, "score 5 more"),
        ([0.5] * 12, "same score"),
        (list(range(12)), "from 0.1 to 1.0"),
        ([0.5] * 3, "12 rallies"),
        (["good"] * 12, "numbers"),
    ],
)
def test_unusable_scores_are_refused_by_cause(scores, cause):
    with pytest.raises(BadInput, match=cause):
        Ranker.fit([(match(0, 12)[0], scores)])


@pytest.mark.parametrize("features", [np.ones(7), np.ones((3, 6)), np.full((2, 7), np.inf), "match.mp4"])
def test_unusable_features_are_refused(features):
    with pytest.raises(BadInput, match="Features must"):
        Ranker().score(features)
