"""The paper's experiments, on anyone's labels."""

from collections.abc import Sequence
from typing import Any

from reelrank.models.held_out import Tested
from reelrank.models.metrics import mean_of, pairwise_accuracy


def report_on(videos: Sequence[Tested]) -> dict[str, Any]:
    pairwise = mean_of(pairwise_accuracy(each.assessment.combined(), each.truth) for each in videos)
    return {"pairwise": pairwise if pairwise == pairwise else None}
