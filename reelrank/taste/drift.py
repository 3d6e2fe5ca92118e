"""Following a viewer who changes their mind: the verdicts from before the change are set aside."""

import numpy as np

from reelrank.records import Floats
from reelrank.taste.posterior import Evidence, Fit, fit, sigmoid
from reelrank.taste.prior import Belief, Prior

_PROBES = (20, 50)  # a taste is fitted to so many of the latest verdicts, and tried on those before
_FEWEST, _MOST = 10, 300  # verdicts since a change
_DOUBT = 4.0  # the log odds against a change
_MOODS, _MOOD_SPREAD = np.linspace(-10, 10, 21), 2.0  # passing shifts in generosity


def current_belief(prior: Prior, evidence: Evidence) -> Belief:
    """One taste for all of the evidence, or one before a change and one since, as each foresees it."""
    steady = fit(prior, evidence)
    since = _likeliest_change(prior, evidence, steady)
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


def _likeliest_change(prior: Prior, evidence: Evidence, steady: Fit) -> int | None:
    """How many verdicts ago. None if no taste of the latest ones foresees them better."""
    latest = evidence[-_MOST:]
    as_before, best, since = latest.log_chances(steady.foreseen[-_MOST:]), 0.0, None
    for count in _PROBES:
        if count >= len(evidence):
            break
        probe = fit(prior, evidence[-count:])
        foreseen = np.r_[latest[:-count].foreseen_by(probe.belief), probe.foreseen]
        gains = np.cumsum((latest.log_chances(foreseen) - as_before)[:0:-1])[_FEWEST - 1 :]
        if gains.max() > best:
            best, since = gains.max(), _FEWEST + int(gains.argmax())
    return since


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
