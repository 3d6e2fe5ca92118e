import sys

import pytest

from library.jobs import queue
from library.jobs.runner import execute
from library.models import Job
from ranking.models import SceneVersion
from tests.web.scenes.steps import filmed


@pytest.mark.usefixtures("weights")
def test_a_training_that_dies_after_storing_its_model_does_not_store_another(admin, idle, monkeypatch):
    for seed in range(3):
        filmed(admin, seed)
    queue.add("train_scenes")
    job = queue.claim(Job.objects.get().id)
    with monkeypatch.context() as patch:
        patch.setattr(queue, "finish", lambda job: sys.exit())
        with pytest.raises(SystemExit):
            execute(job)
    first = SceneVersion.objects.get()
    queue.cut_short(job)
    idle()
    assert SceneVersion.objects.get() == first
