import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelrank import BadInput, Span
from reelrank.image_text import SIGLIP_WITH_WORDS
from reelrank.search.frames import WIDTH, Frames
from reelrank.search.matching import nearest_frames
from reelrank.search.searchable import describe
from reelrank.search.sketch import Sketch
from reelrank.search.windows import REACTION_S, windows_of
from reelrank.weights import NoWeights
from tests.words_model import use_stand_in, write_colours

RALLIES = [Span(2, 11), Span(30, 36), Span(39, 44)]


@pytest.fixture
def match(tmp_path, monkeypatch):
    use_stand_in(monkeypatch)
    write_colours(tmp_path / "match.mp4", 60, red=(14, 17), green=(39, 42), blue=(20, 29))
    return tmp_path / "match.mp4"


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def test_a_rally_is_found_by_its_play_and_by_its_reaction(match):
    searchable = describe(match, RALLIES[::-1])
    (reaction,), (play,) = searchable.find(" RED\n"), searchable.find("green")
    assert (reaction.row, play.row) == (2, 0)
    assert 14 <= reaction.moment_s < 17
    assert 39 <= play.moment_s < 42
    assert searchable.find("blue") == []  # only in the dead time
    assert searchable.find("elephant " * 20) == []
    assert describe(match, []).find("red") == []
    for phrase, cause in (("x" * 201, "200 characters"), (" ?\0 ", "some words")):
        with pytest.raises(BadInput, match=cause):
            searchable.find(phrase)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_damaged_or_missing_file_of_the_model_is_named(match, tmp_path, monkeypatch, name):
    folder = Path(shutil.copytree(SIGLIP_WITH_WORDS.required(), tmp_path / "siglip-base-patch16-224"))
    monkeypatch.setenv("REELRANK_WEIGHTS", str(tmp_path))
    (folder / name).write_text("{")
    with pytest.raises(NoWeights, match="siglip-base-patch16-224/"):
        describe(match, RALLIES).find("red")
    (folder / name).unlink()
    with pytest.raises(NoWeights, match=name):
        describe(match, RALLIES)


@given(st.lists(st.tuples(st.floats(0, 20), st.floats(0.2, 80)), min_size=1, max_size=8), st.integers(0, 99))
def test_each_rally_gets_the_best_frame_of_its_own_play_and_reaction(gaps_and_lengths, seed):
    spans_s = np.cumsum(gaps_and_lengths).reshape(-1, 2)
    windows = windows_of([Span(*each) for each in spans_s], spans_s[-1, 1] + 4)
    times_s = np.array([(window.start_s + window.end_s) / 2 for window in windows])
    vectors = unit(np.random.default_rng(seed).normal(size=(len(windows) + 2, WIDTH)))
    phrase, frames = vectors[:2], Frames(times_s, vectors[2:].astype(np.float16))
    assert frames.lacking(windows) == []
    assert times_s[-1] < spans_s[-1, 1] + 4

    sketch = Sketch.from_bytes(Sketch.of(frames).to_bytes())
    similarity, moments_s, _ = nearest_frames(phrase, [(None, spans_s[:1]), (sketch, spans_s)])
    assert np.isnan(similarity[0])
    each_frame = sketch.similarities(phrase.T)[:, 0]
    ends_s = np.minimum(spans_s[:, 1] + REACTION_S, [*spans_s[1:, 0], np.inf])
    for row, (start_s, end_s) in enumerate(zip(spans_s[:, 0], ends_s, strict=True), 1):
        own = (start_s <= times_s) & (times_s < end_s)
        assert 1 <= own.sum() <= 9
        assert similarity[row] == pytest.approx(each_frame[own].max(), abs=1e-5)
        assert moments_s[row] in times_s[own]


def test_a_sketch_is_small_and_keeps_a_sight_that_comes_once():
    rng = np.random.default_rng(0)
    views = unit(rng.normal(size=(40, WIDTH)))
    vectors = unit(views[rng.integers(40, size=1000)] + 0.002 * rng.normal(size=(1000, WIDTH)))
    vectors[:30] = unit(rng.normal(size=(30, WIDTH)))
    frames = Frames(np.arange(1000.0), vectors.astype(np.float16))
    data = Sketch.of(frames).to_bytes()
    assert len(data) < len(frames.to_bytes()) / 10
    phrases = vectors[:60].T
    assert Sketch.from_bytes(data).similarities(phrases) == pytest.approx(vectors @ phrases, abs=0.02)
    with pytest.raises(BadInput):
        Sketch.from_bytes(data[:-1])


def test_the_real_model_finds_a_celebration_after_its_rally(data, monkeypatch):
    monkeypatch.delenv("REELRANK_WEIGHTS")
    if not SIGLIP_WITH_WORDS.folder():
        pytest.skip("the image model cannot be downloaded here")
    clip = data / "footage/tennis_cuts/laver_cup_doubles_point_reaction_portrait.mp4"
    searchable = describe(clip, [Span(4, 6.6)])
    (hit,) = searchable.find("a player celebrating")
    assert hit.moment_s > 8.7
    assert searchable.find("birthday cake") == []
