"""Synthetic tennis with known truth, for newcomers and for tests: a broadcast, and a phone at the fence."""

from reelrank.sample.fixed.make import make_fixed_match
from reelrank.sample.make import make_sample
from reelrank.sample.truth import RallyTruth, SampleTruth

__all__ = ["RallyTruth", "SampleTruth", "make_fixed_match", "make_sample"]
