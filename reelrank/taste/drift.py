"""Following a viewer who changes their mind: the verdicts from before the change are set aside."""

import numpy as np

from reelrank.models.scale import sigmoid
from reelrank.records import Floats
from reelrank.taste.posterior import Evidence, Fit, fit
from reelrank.taste.prior import Belief, Prior

_FEWEST, _MOST = 10, 300  # verdicts since a change
_SUSPECT = 25.0  # as chi squared, which averages 15 for a steady taste
_DOUBT = 4.0  # the log odds against a change
_MOODS, _MOOD_SPREAD = np.linspace(-10, 10, 21), 2.0  # passing shifts in generosity


def current_belief(prior: Prior, evidence: Evidence) -> Belief:
    """One taste for all of the evidence, or one before a change and one since, as each foresees it."""
    steady = fit(prior, evidence)
    since = _likeliest_change(evidence, steady)
    if since is None:
        return steady.belief
    late, early = slice(-since, None), slice(-since - _MOST, -since)
    recent, former = fit(prior, evidence[late]), fit(prior, evidence[early])
    gain = (
        evidence[late].log_chances(recent.foreseen).sum()
        + evidence[early].log_chances(former.foreseen).sum()
        - _in_any_mood(evidence[late], steady.foreseen[late])
        - _in_any_mood(evidence[early], steady.foreseen[early])
    )
    return _blend(steady.belief, recent.belief, float(sigmoid(gain - _DOUBT)))


def _likeliest_change(evidence: Evidence, steady: Fit) -> int | None:
    """How many verdicts ago the steady fit's errors began to lean one way: a score test at each."""
    counts = np.arange(_FEWEST, min(len(evidence) - _FEWEST, _MOST) + 1)
    if not len(counts):
        return None
    design, chances = evidence.design, np.exp(evidence.log_chances(steady.foreseen))
    errors, shares = design * (1 - chances)[:, None], counts / len(evidence)
    # What all the errors have in common is the prior's pull, and no change.
    late = np.cumsum(errors[: -_MOST - 1 : -1], axis=0)[counts - 1] - shares[:, None] * errors.sum(axis=0)
    spread = design.T * (chances * (1 - chances)) @ design + np.eye(design.shape[1])
    leans = np.vecdot(late @ np.linalg.inv(spread), late) / (shares * (1 - shares))
    return int(counts[leans.argmax()]) if leans.max() > _SUSPECT else None


def _in_any_mood(evidence: Evidence, foreseen: Floats) -> float:
    """A run of likes or of dislikes may be only a mood, or the order in which they were entered."""
    chances = evidence.log_chances(foreseen + _MOODS[:, None] * evidence.signs).sum(axis=1)
    return float((chances - (_MOODS / _MOOD_SPREAD) ** 2 / 2).max())


def _blend(one: Belief, other: Belief, share: float) -> Belief:
    apart = other.mean - one.mean
    within = (1 - share) * one.covariance + share * other.covariance
    return Belief(
        mean=one.mean + share * apart,
        covariance=within + share * (1 - share) * np.outer(apart, apart),
        aimless=(1 - share) * one.aimless + share * other.aimless,
    )
