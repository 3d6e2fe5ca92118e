"""Lists across a library, the reasons on their cards, and the taste test's choice."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.viewers import panel_ranker
from reelrank import BadInput, Catalogue, Ranker, Taste
from reelrank.models.measures import Measures
from reelrank.taste.rounds import shortlist
from reelrank.taste.taste import METHODS
from tests.simulated import TYPICAL, analysed_match, match

ACE, HD, SOUND = 2, 4, [2, 3, 5, 6]
methods = pytest.mark.parametrize("method", METHODS)
some_marks = st.dictionaries(st.integers(0, 29), st.booleans())


def mute(features):
    return np.where(np.isin(np.arange(7), SOUND), np.nan, features)


@methods
def test_a_catalogue_scores_each_rally_as_its_own_video_does(method):
    taste = Taste(Ranker(), method)
    videos = [taste.ranker.assess(match(seed, count)[0]) for seed, count in enumerate((30, 0, 1, 25))]
    taste.update(videos[3], {0: True, 1: False, 24: True})
    catalogue = Catalogue.of(videos)
    assert taste.score(catalogue) == pytest.approx(np.concatenate([*map(taste.score, videos)]))
    assert [*map(catalogue.locate, (0, 29, 30, 31, 55))] == [(0, 0), (0, 29), (2, 0), (3, 0), (3, 24)]
    assert taste.score(Catalogue.of([])).shape == (0,)


def test_across_videos_a_missing_subspace_is_neutral():
    video = Ranker().assess(mute(match(0, 30)[0]))
    expected = (video.subspaces[:, 0] + 0.55 + video.subspaces[:, 2]) / 3
    assert Taste(Ranker()).score(Catalogue.of([video])) == pytest.approx(expected)


def test_a_name_keeps_a_mark_from_another_video_with_the_same_features():
    taste = Taste(Ranker())
    one, other = (replace(taste.ranker.assess(match(0, 30)[0]), name=name) for name in "ab")
    worst = int(taste.score(one).argmin())
    taste.mark(one, {worst: True})
    scores = taste.score(Catalogue.of([one, other]))
    assert scores[30 + worst] < 0.55 < 0.7 < scores[worst]


@given(st.lists(st.tuples(st.sampled_from([0.2, 0.5, 0.7, 0.9]), st.booleans())), st.integers(1, 9))
def test_the_shortlist_is_the_head_of_a_stable_sort(rallies, m):
    scores, among = np.array([each[0] for each in rallies]), np.array([each[1] for each in rallies], bool)
    head = sorted(np.flatnonzero(among), key=lambda row: -scores[row])[:m]
    passing = [row for row in head if scores[row] >= 0.7]
    assert shortlist(scores, m, 0.7, among) == (passing, head[len(passing) :])


@methods
@settings(max_examples=15, deadline=None)
@given(some_marks, st.booleans(), st.booleans())
def test_the_parts_add_up_to_the_score_from_that_of_an_average_rally(method, marks, trained, silent):
    taste, features = Taste(panel_ranker() if trained else Ranker(), method), match(0, 30)[0]
    video = taste.ranker.assess(mute(features) if silent else features)
    taste.update(video, marks)
    reasons = taste.reasons(video, range(30))
    assert [each.base + sum(each.parts.values()) for each in reasons] == pytest.approx(taste.score(video))
    assert np.ptp([each.base for each in reasons]) < (0.03 if trained and method == "bayes" else 1e-6)
    for row, each in enumerate(reasons):
        assert bool(each.parts["mark"]) == (method == "bayes" and row in marks)
        assert not silent or each.parts["ace"] == pytest.approx(0)


@methods
def test_a_card_names_what_lifts_it_and_nothing_that_the_viewer_gave_no_weight(method):
    features, taste = np.tile(TYPICAL, (30, 1)), Taste(Ranker(), method)
    features[:, [ACE, HD]] *= np.linspace(0.5, 2.5, 30)[:, None]
    words = [each.words for each in taste.reasons(features, [29, 28, 0])]
    assert words == [
        "the loudest crowd and the longest rally of the match",
        "a loud crowd, 17 seconds of play",
        "nothing stands out",
    ]
    taste.set_weights({"visual": 1, "audio": 0, "temporal": 1})
    assert taste.reasons(features, [28])[0].words == "17 seconds of play"


def test_the_reasons_are_the_viewers_own():
    analysis, taste = analysed_match(0), Taste(Ranker())
    strokes, loudness = analysis.extras[:, 0], analysis.features[:, ACE]
    liking = np.log(strokes) - np.log(loudness)
    taste.mark(analysis, dict(enumerate(liking > np.quantile(liking, 0.75))))
    row = next(row for row in np.argsort(-liking) if 10 < strokes[row] < strokes.max())
    words = taste.reasons(Measures(analysis.features, analysis.extras), [row])[0].words
    assert {*words.split(", ")} == {f"{strokes[row]:.0f} strokes", "a quiet crowd"}
    verdicts = {each.name: each.verdict for each in taste.likings}
    assert (verdicts["strokes"], verdicts["ace"], verdicts["dsr"]) == ("likes", "dislikes", "unsure")


def test_in_a_catalogue_a_rally_is_compared_with_its_own_match():
    taste, features = Taste(Ranker()), match(0, 30)[0]
    videos = [taste.ranker.assess(each) for each in (match(1)[0], features)]
    alone = [each.words for each in taste.reasons(videos[1], range(30))]
    assert [each.words for each in taste.reasons(Catalogue.of(videos), range(200, 230))] == alone
    assert any("of the match" in words for words in alone)


@settings(max_examples=30)
@given(some_marks, st.integers(0, 29), st.floats(0, 200))
def test_a_taste_test_fills_its_time_with_rallies_that_are_allowed_and_unmarked(marks, first, budget_s):
    features, taste = match(0, 30)[0], Taste(Ranker())
    lengths_s = features[:, HD]
    taste.mark(features, marks)
    rows = taste.most_telling(features, lengths_s, budget_s, among=np.arange(30) >= first)
    open_rows, left_s = {*range(first, 30)} - marks.keys(), budget_s - lengths_s[rows].sum()
    assert len({*rows} & open_rows) == len(rows)
    assert -1e-9 <= left_s < lengths_s[[*open_rows - {*rows}]].min(initial=np.inf)


@pytest.mark.parametrize(("lengths_s", "budget_s"), [([5, 5], 60), ([5, 0, 5], 60), ([5, 5, 5], -1)])
def test_a_taste_test_refuses_bad_times(lengths_s, budget_s):
    with pytest.raises(BadInput):
        Taste(Ranker()).most_telling(match(0, 3)[0], lengths_s, budget_s)
