"""Following a viewer who changes their mind: the verdicts from before the change are set aside."""

import numpy as np

from reelrank.models.scale import sigmoid
from reelrank.taste.aimless import unless_aimless
from reelrank.taste.posterior import Evidence, Fit, fit
from reelrank.taste.prior import Belief, Prior
from reelrank.taste.terms import LOOKING, SCENE_TRUST

_FEWEST, _MOST, _STEP = 10, 300, 5  # verdicts since a change
_SUSPECT = 2.08  # standard deviations of chi squared above its mean for a steady taste
_PICTURED = [SCENE_TRUST, *range(LOOKING.start, LOOKING.stop)]
_FAINT = _PICTURED[4:]  # all but the first three looks: each column dilutes the test, and slows it
_DOUBT = 4.0  # the log odds against a change
_MOODS, _MOOD_SPREAD = np.linspace(-10, 10, 21), 2.0  # passing shifts in generosity


def current_belief(prior: Prior, evidence: Evidence) -> Belief:
    """One taste for all of the evidence, or one before a change and one since, as each foresees it."""
    steady = fit(prior, evidence)
    belief, since = unless_aimless(prior, evidence, steady), _likeliest_change(evidence, steady)
    if since is None:
        return belief
    late, early = slice(-since, None), slice(-since - _MOST, -since)
    recent, former = fit(prior, evidence[late]), fit(prior, evidence[early])
    gain = np.log(recent.chances()).sum() + np.log(former.chances()).sum()
    gain -= _in_any_mood(evidence, steady, late) + _in_any_mood(evidence, steady, early)
    return belief.blended(unless_aimless(prior, evidence[late], recent), float(sigmoid(gain - _DOUBT)))


def _likeliest_change(evidence: Evidence, steady: Fit) -> int | None:
    """How many verdicts ago the steady fit's errors began to lean one way: a score test at each step.

    Each stretch is judged by its own information. Once the list has followed a change, its marks are
    mostly foreseen likes, and counting those as telling would hide the errors before them.
    """
    longest = min(len(evidence) - _FEWEST, _MOST) // _STEP * _STEP
    if longest < _FEWEST:
        return None
    design, chances = evidence.design[::-1], steady.chances()[::-1, None]
    left_out = [column for column in _PICTURED if column in _FAINT or not design[:, column].any()]
    design = np.delete(design, left_out, axis=1)
    freedom = design.shape[1] - 1
    errors, room = design * (1 - chances), np.eye(design.shape[1])
    weighted, steps = errors * chances, (-1, _STEP, design.shape[1])
    late_errors = errors[:longest].reshape(steps).sum(axis=1).cumsum(axis=0)
    late_information = (weighted[:longest].reshape(steps).mT @ design[:longest].reshape(steps)).cumsum(axis=0)
    late_information += room / 2
    shares = late_information @ np.linalg.inv(weighted.T @ design + room)
    # What all the errors have in common is the prior's pull, and no change.
    late_errors -= shares @ errors.sum(axis=0)
    spreads = late_information - shares @ late_information
    leans = np.vecdot(np.linalg.solve(spreads, late_errors[..., None])[..., 0], late_errors)
    leans -= late_errors[:, -1] ** 2 / spreads[:, -1, -1]  # nor is a shift in generosity alone
    leans[: _FEWEST // _STEP - 1] = 0
    return (
        _STEP * (int(leans.argmax()) + 1) if leans.max() > freedom + _SUSPECT * np.sqrt(2 * freedom) else None
    )


def _in_any_mood(evidence: Evidence, steady: Fit, part: slice) -> float:
    """A run of likes or of dislikes may be only a mood, or the order in which they were entered."""
    chances = np.log(steady.chances(part, _MOODS[:, None] * evidence.signs[part])).sum(axis=1)
    return float((chances - (_MOODS / _MOOD_SPREAD) ** 2 / 2).max())
