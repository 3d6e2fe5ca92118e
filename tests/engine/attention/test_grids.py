import os
from dataclasses import replace

import av
import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

from reelrank.errors import BadInput
from reelrank.media.probe import probe
from reelrank.models.attention.fine_tuning import backbone_of, fine_tune
from reelrank.models.attention.labelled import Labelled
from reelrank.models.attention.learner import Schedule
from reelrank.models.attention.model import SceneModel
from reelrank.models.attention.scoring import scores
from reelrank.models.attention.training import train
from reelrank.models.metrics import pairwise_accuracy
from reelrank.records import Span
from reelrank.scene.backbones import Backbone, alexnet, pretrained, resnet
from reelrank.scene.components import Components
from reelrank.scene.grids import Grids
from reelrank.scene.looking import write_grids, write_pictures
from reelrank.weights import NoWeights
from tests.engine.attention.made_up import stored, tiny_resnet


def film(path, pictures, rate=25):
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", rate=rate)
        stream.height, stream.width = pictures[0].shape[:2]
        for picture in pictures:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture.astype(np.uint8), "rgb24")))
        file.mux(stream.encode())
    return probe(path)


def tiles(channels=3):
    """A backbone whose regions are the mean colours of their tiles."""
    mixing = torch.nn.Conv2d(3, channels, 1)
    torch.nn.init.dirac_(mixing.weight)
    torch.nn.init.constant_(mixing.bias, 2.2)
    return Backbone(
        "tiles", torch.nn.Sequential(torch.nn.AvgPool2d(2), mixing, torch.nn.ReLU()), 12, channels
    )


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Upright and 12 s long. A red patch in the last row of tiles moves a column every 2 s."""
    pictures = np.zeros((300, 96, 48, 3))
    for column in range(6):
        pictures[50 * column : 50 * column + 50, 80:, 8 * column : 8 * column + 8, 0] = 255
    return film(tmp_path_factory.mktemp("film") / "patch.mp4", pictures)


def test_regions_tile_the_whole_picture_at_the_frames_times(source, tmp_path):
    spans, shares = [Span(0, 4), Span(4, 5), Span(6.001, 6.002), Span(7, 12.5)], []
    grids = write_grids(source, spans, tiles(), tmp_path / "g", lambda _, share: shares.append(share))
    assert shares == [0.25, 0.5, 0.75, 1]
    assert grids.times_s[0] == pytest.approx(np.arange(10) * 0.4 + 0.2, abs=0.1)
    assert ((grids.spans_s[:, :1] <= grids.times_s) & (grids.times_s <= grids.spans_s[:, 1:])).all()
    reds = grids.read(np.arange(4))[0][..., 0].reshape(4, 10, 36)
    assert (reds.argmax(axis=2) == 30 + grids.times_s // 2).all()


@pytest.mark.parametrize("segment_s", [0.4, 1.5, 3, 4])
def test_an_hour_takes_at_most_250_mb_however_short_the_segments(source, tmp_path, segment_s):
    grids = write_grids(source, Span(0, 12).split(segment_s), tiles(512), tmp_path / "g")
    assert grids.path.stat().st_size * 3600 / 12 <= 250e6
    assert segment_s < 4 or len(np.unique(grids.times_s)) == 30


def test_a_stopped_or_refused_pass_leaves_the_old_file_alone(source, tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    assert len(write_grids(source, [], tiles(), tmp_path / "g")) == 0
    with pytest.raises(KeyboardInterrupt):
        write_grids(source, [Span(0, 4)], tiles(), tmp_path / "g", stop)
    for spans in ([Span(0, 4), Span(3, 5)], [Span(13, 14)], [Span(2, 2)], [Span(0, np.inf)]):
        with pytest.raises(BadInput, match="egment"):
            write_grids(source, spans, tiles(), tmp_path / "g")
    assert [len(Grids.open(path)) for path in tmp_path.iterdir()] == [0]


def test_values_come_back_to_within_a_byte_and_a_cut_file_is_refused(tmp_path):
    values = np.random.default_rng(0).exponential(size=(3, 4, 2, 2, 5))
    grids = stored(tmp_path / "g", values)
    codes, scales = grids.read(np.array([2, 0]))
    assert codes * scales[..., None, None, None] == pytest.approx(values[[2, 0]], abs=values.max() / 500)
    whole = grids.path.read_bytes()
    for damaged in (b"", whole[:-3], whole[5:]):
        grids.path.write_bytes(damaged)
        with pytest.raises(BadInput, match="whole file"):
            Grids.open(grids.path)


def test_grids_that_were_evicted_or_rebuilt_are_not_misread(tmp_path):
    grids = stored(tmp_path / "g", np.ones((3, 4, 2, 2, 5)))
    stored(tmp_path / "g", np.ones((5, 4, 2, 2, 5)))
    with pytest.raises(BadInput, match="while in use"):
        grids.read(np.arange(3))
    grids.path.unlink()
    with pytest.raises(BadInput, match="while in use"):
        grids.read(np.arange(3))


@given(st.integers(1, 40), st.integers(0, 99))
def test_components_are_centred_bounded_and_led_by_what_varies_within_a_video(segments, seed):
    rng = np.random.default_rng(seed)
    action = rng.random((segments, 1))
    pooled = (1 + 9 * action * (np.arange(32) < 8) + 0.01 * rng.random((segments, 32))).astype(np.float32)
    still = np.full((5, 32), 50, np.float32)
    own = Components.from_bytes(Components.fit([pooled, still]).to_bytes()).of(pooled)
    assert own.shape == (segments, 16)
    assert own.mean(axis=0) == pytest.approx(0, abs=1e-6)
    assert np.mean(own**2) <= 1 + 1e-6
    assert segments < 5 or np.corrcoef(own[:, 0], action[:, 0])[0, 1] > 0.95


def test_the_backbone_comes_from_a_named_folder_or_the_cause_is_given(source, tmp_path, monkeypatch):
    with pytest.raises(NoWeights, match="set to none"):
        pretrained()
    monkeypatch.setenv("REELRANK_WEIGHTS", str(tmp_path))
    with pytest.raises(NoWeights, match="lacks resnet-18/"):
        pretrained()
    folder = tiny_resnet(tmp_path / "resnet-18")
    grids = write_grids(source, [Span(0, 4)], pretrained(), tmp_path / "g")
    assert (grids.backbone, grids.shape, grids.pooled.shape) == (resnet(folder).name, (6, 6, 8), (1, 8))
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(NoWeights, match="whole ResNet"):
        pretrained()


def test_alexnet_loads_from_either_form_of_file_and_runs_no_code_in_it(source, tmp_path):
    shapes = {
        0: (64, 3, 11, 11),
        3: (192, 64, 5, 5),
        6: (384, 192, 3, 3),
        8: (256, 384, 3, 3),
        10: (256, 256, 3, 3),
    }
    weights = {f"features.{at}.weight": torch.randn(shape) / 50 for at, shape in shapes.items()}
    weights |= {f"features.{at}.bias": torch.zeros(shape[0]) for at, shape in shapes.items()}
    torch.save(weights | {"classifier.1.bias": torch.ones(4)}, tmp_path / "a.pth")
    safetensors.torch.save_file(weights, tmp_path / "a.safetensors")
    grids = write_grids(source, [Span(0, 0.2)], alexnet(tmp_path / "a.pth"), tmp_path / "g")
    assert (grids.backbone, grids.shape) == (alexnet(tmp_path / "a.safetensors").name, (6, 6, 256))
    assert grids.pooled.any()

    class Runs:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    for content in (weights | {"more": Runs()}, {"features.0.weight": torch.ones(1)}, [1]):
        torch.save(content, tmp_path / "b.pth")
        with pytest.raises(BadInput, match="AlexNet"):
            alexnet(tmp_path / "b.pth")
    assert not (tmp_path / "ran").exists()


def test_fine_tuning_teaches_the_backbone_what_its_frozen_grids_lack(tmp_path):
    rng, spans, backbone = np.random.default_rng(0), Span(0, 24).split(1), tiles(2)  # it is blind to blue
    videos, pictures = [], []
    for name in "abc":
        colours = rng.uniform([120, 120, 0], [135, 135, 255], (24, 3))
        source = film(tmp_path / f"{name}.mp4", np.tile(colours[:, None, None], (1, 48, 48, 1)), rate=1)
        videos.append(
            Labelled(name, write_grids(source, spans, backbone, tmp_path / name), colours[:, 2] > 128)
        )
        pictures.append(
            replace(videos[-1], grids=write_pictures(source, spans, backbone, tmp_path / f"{name}p"))
        )
    schedule = Schedule(epochs=1, steps=25, videos=2, segments=8, backbone_rate=0.02)
    frozen = train(videos[:2], "Att-F-M", schedule=schedule).model
    tuned = SceneModel.from_bytes(fine_tune(frozen, backbone, pictures[:2], schedule=schedule).to_bytes())
    grids = write_grids(source, spans, backbone_of(tuned, backbone), tmp_path / "tuned")
    assert pairwise_accuracy(scores(frozen, videos[2].grids), videos[2].targets) < 0.8
    assert pairwise_accuracy(scores(tuned, grids), videos[2].targets) > 0.9
    assert backbone.name == tiles(2).name == frozen.backbone != tuned.backbone
