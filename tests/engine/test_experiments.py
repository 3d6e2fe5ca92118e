import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reelrank import Ranker
from reelrank.experiments import Protocol, report_on
from reelrank.models import held_out
from tests.simulated import match


def video(scores, raters, subspaces=None):
    raters, scores = np.array(raters, float), np.array(scores, float)
    counts = np.isfinite(raters).sum(axis=0)
    truth = np.where(counts, np.nansum(raters, axis=0) / np.maximum(counts, 1), np.nan)
    subspaces = np.repeat(scores[:, None], 3, axis=1) if subspaces is None else np.array(subspaces)
    return held_out.Tested(truth, raters, scores, scores, np.zeros((len(scores), 10)), subspaces)


def simulated(seed, rallies, liking):
    """Under the prior. `liking` takes the values behind the features to each rater's."""
    features, latent = match(seed, rallies)
    own = Ranker().assess(features)
    raters = np.clip(0.55 + 0.25 * liking(latent), 0.1, 1).round(1)
    return held_out.Tested(
        raters.mean(axis=0), raters, own.combined(), own.combined(), own.standard, own.subspaces
    )


def ras(report, method, where):
    return [each["ra"] for each in report["replayed"][method][where]]


def test_the_figures_are_those_worked_out_by_hand():
    raters = [[0.9, 0.5, 0.7, 0.1, np.nan], [0.7, 0.3, 0.5, 0.3, np.nan]]
    report = report_on([video([0.9, 0.8, 0.75, 0.2, 0.95], raters)])
    # The last rally has no score, three of the rest pass, and the truth is 0.8, 0.4, 0.6 and 0.2.
    by_hand = {"ra": (2 / 3 + 1 / 3) / 2, "listed": 3, "empty": 0, "pairwise": 5 / 6, "correlation": 0.8}
    by_hand["own"] = (5 / 6 + 4 / 5) / 2
    by_hand["dif"] = np.sqrt((0.1**2 + 0.4**2 + 0.15**2) / 3)
    assert report["models"]["combined"] == pytest.approx(by_hand, abs=1e-6)
    # By the second rater the first has one listed and one pair tied; by the first, the second has two listed.
    assert report["agreement"]["ra"] == (1 + 1 / 2) / 2
    assert report["agreement"]["pairwise"] == pytest.approx((5 / 6 + 1) / 2, abs=1e-6)
    assert (report["rallies"], report["raters"]) == (4, 2)


def test_a_rater_of_two_rallies_does_not_weigh_as_one_of_the_whole_match():
    scores, panel = [0.9, 0.8, 0.75, 0.2], [[0.9, 0.5, 0.7, 0.1], [0.7, 0.3, 0.5, 0.3]]
    passer_by = [0.8, np.nan, np.nan, 0.2]  # at the panel's mean, so the truth stays
    report = report_on([video(scores, [*panel, passer_by])])
    assert report["models"] == report_on([video(scores, panel)])["models"]
    assert report["models"]["combined"]["ra"] == ras(report, "subspace", "marked")[0]
    assert (report["agreement"]["listed"], report["raters"]) == (1.5, 3)
    assert report_on([video(scores, [passer_by])])["models"]["combined"]["ra"] == 1


def test_algorithm_1_moves_the_list_to_the_subspace_that_satisfied_and_stops_at_thres():
    subspaces = [[1, 0.65, 0.65], [0.6, 1, 1], [0.95, 0.3, 0.3], [0.2, 0.2, 0.2]]
    one = video([0.5] * 4, [[0.9, 0.2, 0.8, 0.1]], subspaces)
    report = report_on([one], protocol=Protocol(m=2))
    assert ras(report, "subspace", "marked") == [0.5, 1, 1, 1, 1]
    assert (report["agreement"], report["replayed"]["subspace"]["unmarked"]) == ({}, [])


def test_thres_ends_a_replay():
    videos = [simulated(seed, 150, lambda latent: (latent[:, 4] - latent[:, 2])[None]) for seed in range(2)]
    patient, hasty = (ras(report_on(videos, protocol=Protocol(thres=t)), "bayes", "marked") for t in (0, 1))
    assert hasty[1:] == [patient[1]] * 4 != patient[1:]


def test_a_real_taste_carries_over_to_unmarked_rallies_and_noise_does_not():
    noise = np.random.default_rng(0)
    keen = [simulated(seed, 120, lambda latent: (latent[:, 4] - latent[:, 2])[None]) for seed in range(6)]
    aimless = [simulated(seed, 120, lambda latent: noise.normal(size=(2, 120))) for seed in range(6)]

    def gain(videos, where):
        before, *_, after = ras(report_on(videos, methods=["bayes"]), "bayes", where)
        return after - before

    assert gain(keen, "unmarked") > 0.3
    assert abs(gain(aimless, "unmarked")) < 0.08
    assert gain(aimless, "marked") > 0.3


def test_the_seed_alone_decides_the_draws():
    videos = [simulated(seed, 30, lambda latent: latent.T[:2]) for seed in range(5)]
    first, again, other = (report_on(videos, protocol=Protocol(seed=seed))["replayed"] for seed in (1, 1, 2))
    assert first == again
    assert first["bayes"]["unmarked"] != other["bayes"]["unmarked"]


def test_with_nothing_above_conf_there_is_no_ra_but_still_an_order():
    figures = report_on([video([0.6, 0.5, 0.4, 0.3], [[0.9, 0.7, 0.4, 0.1]])])["models"]["combined"]
    assert [figures[name] for name in ("ra", "dif", "listed", "empty", "pairwise")] == [None, None, 0, 1, 1]


def test_single_rally_clips_are_ranked_against_each_other():
    report = report_on([video([score], [[score]]) for score in np.linspace(0.1, 1, 10)])
    assert (report["models"]["combined"]["pairwise"], report["videos"]) == (1, 10)
    assert report["trials"] == {"played": 1, "possible": 1, "halved": 1}


@settings(max_examples=15)
@given(st.lists(st.integers(1, 14), max_size=4), st.integers(1, 3), st.floats(0, 1), st.integers(0, 99))
def test_any_labels_give_plain_json_within_bounds(sizes, raters, missing, seed):
    chance, videos = np.random.default_rng(seed), []
    for size in sizes:
        scores = chance.integers(1, 11, (raters, size)) / 10
        scores[chance.random(scores.shape) < missing] = np.nan
        subspaces = chance.uniform(0.1, 1, (size, 3))
        subspaces[:, 1] *= chance.choice([1, np.nan])  # a mute video
        videos.append(video(subspaces[:, 0], scores, subspaces))
    report = json.loads(json.dumps(report_on(videos), allow_nan=False))
    assert report["rallies"] == sum(np.isfinite(each.truth).sum() for each in videos)
    rounds = [each for method in report["replayed"].values() for steps in method.values() for each in steps]
    for figures in [*report["models"].values(), *rounds]:
        assert all(figures[name] is None or 0 <= figures[name] <= 1 for name in ("ra", "dif", "pairwise"))
