from pathlib import Path
from typing import NamedTuple

import pytest
from django.db.models.signals import post_migrate
from hypothesis import settings

from reelrank.sample import SampleTruth, make_sample

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
# Roles decide, so Django's permissions need not be made again after every test.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


def pytest_collection_modifyitems(items):
    """A browser test gets a second try. The summary names each that needed it, and its race wants mending."""
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets. Tests that use it skip where it is absent."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not here")
    return folder


class Sample(NamedTuple):
    path: Path
    truth: SampleTruth


@pytest.fixture(scope="session")
def short_sample(tmp_path_factory):
    """A sample match of four rallies, as (path, truth)."""
    path = tmp_path_factory.mktemp("sample") / "sample.mp4"
    return Sample(path, make_sample(path, rallies=4))
