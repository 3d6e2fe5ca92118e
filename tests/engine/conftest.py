from pathlib import Path
from typing import NamedTuple

import pytest

from reelrank.sample import SampleTruth, make_sample


class Sample(NamedTuple):
    path: Path
    truth: SampleTruth


@pytest.fixture(scope="session")
def short_sample(tmp_path_factory):
    """A sample match of four rallies, as (path, truth)."""
    path = tmp_path_factory.mktemp("sample") / "sample.mp4"
    return Sample(path, make_sample(path, rallies=4))
