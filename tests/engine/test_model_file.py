from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from hlsite.cli import main
from reelrank import BadInput, Ranker
from tests.simulated import analysed_match

MATCH = analysed_match(0, 30)


@pytest.fixture(scope="module")
def data():
    return Ranker.fit([(MATCH, np.linspace(0.1, 1, 30)[MATCH.features[:, 4].argsort().argsort()])]).to_bytes()


@given(st.integers(0, 10**6), st.binary(min_size=1, max_size=8))
def test_a_damaged_file_is_refused_or_still_scores_on_the_scale(data, at, damage):
    at %= len(data)
    with suppress(BadInput):
        scores = Ranker.from_bytes(data[:at] + damage + data[at + len(damage) :]).score(MATCH)
        assert ((scores >= 0.1) & (scores <= 1)).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"visual.gamma": np.array([np.nan, 1])}, "no training gives"),
        ({"visual.gamma": np.array([-1.0, 1])}, "no training gives"),
        ({"temporal.coefficients": np.ones(1000)}, "wrong shape"),
        ({"smell.support": np.ones(1)}, "newer"),
    ],
)
def test_a_wrong_part_is_named(data, change, cause):
    with pytest.raises(BadInput, match=cause):
        Ranker.from_bytes(safetensors.numpy.save(safetensors.numpy.load(data) | change))


def test_rank_leaves_another_mode_to_the_prior_and_says_so(data, tmp_path, monkeypatch):
    (file := tmp_path / "model").write_bytes(data)
    monkeypatch.setattr("reelrank.analyse", lambda *_, **__: replace(MATCH, mode="fixed"), raising=False)
    plain, given = (CliRunner().invoke(main, ["rank", "x", *more]) for more in ([], ["--model", str(file)]))
    assert (given.stdout, "not made for fixed video" in given.stderr) == (plain.stdout, True)


def test_rank_names_a_missing_model_before_it_reads_the_video():
    run = CliRunner().invoke(main, ["rank", "absent.mp4", "--model", "absent.safetensors"])
    assert (run.exit_code, "Cannot read the model absent.safetensors" in run.stderr) == (2, True)
