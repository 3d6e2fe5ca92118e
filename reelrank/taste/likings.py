"""A viewer's likes and dislikes, feature by feature, with how sure each is."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reelrank.taste.bayes import BayesLearner
from reelrank.taste.terms import MIDDLING, NAMES, PANEL, TERMS

LABELS = {
    "ammv": "Much movement",
    "dsr": "Quick turns",
    "ace": "A loud crowd",
    "apes": "High-pitched commentary",
    "hd": "Long rallies",
    "cd": "Long cheering",
    "esd": "Long excited talk",
    "strokes": "Many strokes",
    "swing_rate": "Fast swinging",
    "replays": "Replayed rallies",
    "middling": "Middling lengths",
}
_Z_90 = 1.645


@dataclass(frozen=True)
class Liking:
    """What one standard unit more of a feature adds to the log odds that a rally satisfies."""

    name: str
    label: str
    mean: float
    low: float
    high: float
    """From `low` to `high` is the 90% interval."""

    usual: float
    """The mean before any mark."""

    @property
    def verdict(self) -> Literal["likes", "dislikes", "unsure"]:
        return "likes" if self.low > 0 else "dislikes" if self.high < 0 else "unsure"


def likings_of(learner: BayesLearner) -> list[Liking]:
    """Each counts what comes through the submodels as well as the viewer's own leaning."""
    slopes = np.vstack([learner.usual.slopes, np.eye(TERMS)[MIDDLING]])
    belief = (learner if learner.stated is None else learner.by_marks_alone).belief
    means, usuals = slopes @ belief.mean[:TERMS], slopes @ learner.newcomer.belief.mean[:TERMS]
    margins = _Z_90 * np.sqrt((slopes @ belief.covariance[:TERMS, :TERMS] * slopes).sum(axis=1))
    table = np.column_stack([means, means - margins, means + margins, usuals]).tolist()
    return [Liking(name, LABELS[name], *row) for name, row in zip((*NAMES, "middling"), table, strict=True)]


def agreement_of(learner: BayesLearner) -> float:
    """The correlation of the viewer's liking with the combined model's, over a usual match."""
    usual, own = learner.usual, learner.parameters
    return float(np.clip(1 - (usual.spread(own - PANEL) / usual.spread(PANEL)) ** 2 / 2, -1, 1))
