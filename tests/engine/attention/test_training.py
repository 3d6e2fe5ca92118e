import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
import torch
from hypothesis import given
from hypothesis import strategies as st

from reelrank.errors import BadInput
from reelrank.models.attention.comparison import BY_DOMAIN, ROWS, SHARED, compare, set_aside
from reelrank.models.attention.labelled import Labelled, TooFewLabels
from reelrank.models.attention.learner import hinge_loss
from reelrank.models.attention.model import SceneModel
from reelrank.models.attention.network import Network
from reelrank.models.attention.scoring import attention, in_context, scores
from reelrank.models.attention.settings import METHODS, Settings
from reelrank.models.attention.training import train
from reelrank.models.metrics import pairwise_accuracy
from tests.engine.attention.made_up import QUICK, SHAPE, stored, video

BRIEF = replace(QUICK, epochs=1, steps=3)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("grids")


@pytest.fixture(scope="module")
def videos(folder):
    return [video(folder, seed)[0] for seed in range(4)]


@pytest.fixture(scope="module")
def trained(videos):
    return train(videos, schedule=QUICK)


def test_it_ranks_an_unseen_video_and_looks_at_the_event(trained, folder):
    unseen, events = video(folder, 100, segments=30)
    assert pairwise_accuracy(scores(trained.model, unseen.grids), unseen.targets) > 0.95
    rows = np.flatnonzero(unseen.targets)
    maps = attention(trained.model, unseen.grids, rows)
    assert maps.shape == (10, 4, *SHAPE[:2])
    assert [np.unravel_index(own.argmax(), own.shape) for own in maps] == [*map(tuple, events[rows])]


@pytest.mark.parametrize("segments", [0, 1, 2])
def test_a_video_of_any_length_is_scored_on_the_scale(trained, folder, segments):
    grids = stored(folder / "short", np.random.default_rng(0).random((segments, 4, *SHAPE)) * 1e4)
    own = scores(trained.model, grids)
    assert len(np.unique(own)) == len(attention(trained.model, grids)) == segments
    assert ((own >= 0.1) & (own <= 1)).all()


def test_a_lone_highlight_beats_a_lone_dull_clip_even_when_videos_are_centred(trained, folder):
    model = replace(trained.model, settings=replace(trained.model.settings, centred=True))
    values = np.random.default_rng(0).random((1, 4, *SHAPE)) * 0.85
    dull = scores(model, stored(folder / "dull", values))
    values[0, 0, 0, 0, 0] = 3
    assert scores(model, stored(folder / "bright", values)) > dull + 0.1


def test_a_seed_fixes_the_model_and_progress_rises_to_one(videos):
    shares = []
    first = train(videos, schedule=BRIEF, progress=lambda _, share: shares.append(share)).model
    assert (shares, shares[-1]) == (sorted(shares), 1)
    assert first.to_bytes() == train(videos, schedule=BRIEF).model.to_bytes()
    assert first.to_bytes() != train(videos, schedule=BRIEF, seed=1).model.to_bytes()


def test_only_the_order_of_targets_counts_and_not_their_scale(videos):
    rescaled = [replace(own, targets=own.targets * 0.5 + 0.25) for own in videos]
    assert len({train(each, "LR", schedule=BRIEF).model.to_bytes() for each in (videos, rescaled)}) == 1


def test_one_video_with_few_labels_is_enough(folder):
    whole = video(folder, 200, segments=90)[0]
    sparse = whole.only(np.arange(0, 90, 2))
    trained = train([sparse], schedule=QUICK)
    assert pairwise_accuracy(scores(trained.model, whole.grids)[1::2], whole.targets[1::2]) > 0.95
    assert (np.isfinite(trained.held_out_scores(sparse)) == np.isfinite(sparse.targets)).all()


def test_held_out_scores_come_from_networks_that_never_saw_the_labels(videos):
    trained = train(videos, "Att-F-M", schedule=BRIEF)
    flipped = [replace(videos[0], targets=-videos[0].targets), *videos[1:]]
    other = train(flipped, "Att-F-M", schedule=BRIEF)

    def orders(at):
        return [own.held_out_scores(videos[at]).argsort().tolist() for own in (trained, other)]

    assert orders(0)[0] == orders(0)[1]
    assert orders(1)[0] != orders(1)[1]


def test_a_domain_learns_its_own_highlights_and_keeps_the_shared_folds(trained, videos, folder):
    own = [video(folder, seed, channel=5)[0] for seed in range(300, 305)]
    own = [replace(each, targets=-each.targets) for each in own]
    further = train([*own[:4], videos[2]], start=trained.model, schedule=QUICK).model
    before, after = (
        pairwise_accuracy(scores(m, own[4].grids), own[4].targets) for m in (trained.model, further)
    )
    assert after > max(before, 0.9)
    assert further.folds.items() > trained.model.folds.items()


def test_the_comparison_has_every_method_and_ignores_the_held_out_labels(videos):
    training, held_out = set_aside([replace(own, domain="ab"[at % 2]) for at, own in enumerate(videos)])
    assert (len(training), len(held_out)) == (3, 1)
    results = compare(training, held_out, schedule=BRIEF)
    assert tuple(results) == ROWS
    assert len({results[name].scores[0].tobytes() for name in (*METHODS, SHARED)}) == 7
    flipped = [replace(own, targets=-own.targets) for own in held_out]
    (other,) = compare(training, flipped, rows=[BY_DOMAIN], schedule=BRIEF).values()
    assert other.overall() == pytest.approx(1 - results[BY_DOMAIN].overall())


@pytest.mark.parametrize("method", METHODS)
def test_pooling_and_its_gradient_follow_the_papers_equations(method):
    torch.manual_seed(0)
    network, cells = Network(Settings(method), 8).cpu(), torch.rand(2, 4, *SHAPE)
    network.usual.copy_(torch.eye(8)[0])
    kernel = torch.nn.init.normal_(network.attention.weight)
    side = network.side
    sums = torch.conv2d(
        (cells - network.usual).flatten(0, 1).permute(0, 3, 1, 2),
        kernel.T.reshape(1, 8, side, side),
        padding="same",
    )
    weighted = cells * (sums.reshape(2, 4, 3, 4, 1) / side).sigmoid() if "Att" in method else cells
    expected = weighted.amax(dim=(1, 2, 3)) if method.endswith("M") else weighted.mean(dim=(1, 2, 3))
    torch.testing.assert_close(network.pooled(cells), expected)
    if "Att" in method:
        torch.testing.assert_close(
            *(torch.autograd.grad(z.sum(), kernel) for z in (network.pooled(cells), expected))
        )


def test_self_paced_selection_drops_the_highlight_that_looks_least_like_one():
    own = torch.tensor([[0.5, -3.0, 0.0, 0.0]])
    gaps = torch.tensor([[[0, 0, 1, 1]] * 2 + [[0] * 4] * 2], dtype=torch.float)
    assert hinge_loss(own, gaps, torch.tensor([1.0])) == (0.5 + 4) / 2
    assert hinge_loss(own, gaps, torch.tensor([0.5])) == 0.5


@given(st.lists(st.floats(-9, 9), min_size=1, max_size=30))
def test_context_blends_neighbours_and_leaves_distant_rallies_alone(values):
    raw, starts_s = np.array(values), np.arange(len(values))[:, None]
    assert in_context(raw, starts_s * 40 + [0, 10], 4) == pytest.approx(raw, abs=1e-9)
    assert np.ptp(in_context(raw, starts_s * 4 + [0, 4], 4)) <= np.ptp(raw) * 0.999 + 1e-9


@given(st.integers(2, 2000), st.integers(0, 99))
def test_a_draw_holds_a_pair_however_rare_the_highlight(segments, seed):
    targets = np.r_[np.nan, np.arange(segments) == seed % segments]
    rows = Labelled("", range(segments + 1), targets).draw(4, np.random.default_rng(seed))
    assert set(targets[rows]) == {0, 1}


def test_what_cannot_be_learned_from_is_refused_by_cause(videos, folder, trained):
    foreign = Labelled("x", stored(folder / "x", np.ones((2, 4, *SHAPE)), "another"), [0, 1])
    for given_, error, words in [
        ([], TooFewLabels, "different labels"),
        ([replace(own, targets=np.ones(12)) for own in videos], TooFewLabels, "different labels"),
        ([foreign], TooFewLabels, "two videos"),
        ([videos[0], videos[0]], BadInput, "key"),
        ([videos[0], foreign], BadInput, "one backbone"),
    ]:
        with pytest.raises(error, match=words):
            train(given_)
    with pytest.raises(BadInput, match="one per segment"):
        replace(videos[0], targets=[1, 0])
    with pytest.raises(BadInput, match="Att-F-M"):
        train(videos, "Att")
    with pytest.raises(BadInput, match="these are from another"):
        scores(trained.model, foreign.grids)


def test_a_stored_model_scores_the_same_and_damage_is_refused(trained, videos):
    data = trained.model.to_bytes()
    assert (
        scores(SceneModel.from_bytes(data), videos[0].grids) == scores(trained.model, videos[0].grids)
    ).all()
    other = safetensors.numpy.save({"a": np.ones(2)}, {"scene": json.dumps([])})
    for damaged in (b"", data[:-9], other, replace(trained.model, spread=0).to_bytes()):
        with pytest.raises(BadInput, match="not a stored scene model"):
            SceneModel.from_bytes(damaged)


def test_the_light_parts_load_no_heavy_library():
    light = ["scene.grids", "scene.components", "models.attention.model", "models.attention.labelled"]
    code = f"import sys, {', '.join(f'reelrank.{name}' for name in light)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "cv2", "av", "sklearn"} & set(loaded.split())
