"""Scene work, turned on with a tiny backbone."""

import shutil

import pytest

from hlsite import cli
from library.jobs import queue
from library.models import Job
from ranking.scenes import cache
from tests.web.filmed import tiny_backbone


@pytest.fixture(autouse=True)
def _scenes(settings, monkeypatch):
    import torch

    from reelrank.models.attention import fine_tuning, training
    from reelrank.models.attention.learner import Schedule

    settings.SCENES, threads = True, torch.get_num_threads()
    quick = Schedule(epochs=1, steps=8, videos=2, segments=8)
    monkeypatch.setattr(training, "SCHEDULE", quick)
    monkeypatch.setattr(training, "FURTHER", quick)
    monkeypatch.setitem(fine_tuning.fine_tune.__kwdefaults__, "schedule", quick)
    monkeypatch.setattr(cli, "_open_library", lambda: None)
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
    shutil.rmtree(cache.folder(), ignore_errors=True)


@pytest.fixture
def weights(monkeypatch):
    monkeypatch.setattr("reelrank.scene.backbones.pretrained", lambda downloaded: tiny_backbone())


@pytest.fixture
def idle(work):
    """What a worker does when it is left alone."""

    def idle(starting=False):
        queue.housekeeping.send(None, starting=starting)
        work()
        assert not Job.objects.values_list("kind", "error")

    return idle
