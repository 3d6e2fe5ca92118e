"""A synthetic tennis broadcast with known truth, for newcomers and for tests."""

from reelrank.sample.make import make_sample
from reelrank.sample.truth import RallyTruth, SampleTruth

__all__ = ["RallyTruth", "SampleTruth", "make_sample"]
