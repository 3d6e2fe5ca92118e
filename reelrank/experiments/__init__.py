"""The paper's experiments, on anyone's labels."""

from reelrank.experiments.protocol import Protocol
from reelrank.experiments.report import report_on

__all__ = ["Protocol", "report_on"]
