"""What the pages say of one profile."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from feedback.history import History
from feedback.models import Profile
from feedback.replay import history_in
from ranking.live_model import live_model
from ranking.snapshot import snapshot
from reelrank.taste.likings import Liking

_CLOSE, _APART = 0.8, 0.3  # agreements
_NAMED = 3


@dataclass
class Portrait:
    profile: Profile
    history: History

    @cached_property
    def weights(self) -> dict[str, float]:
        return self.history.taste.weights

    @cached_property
    def percents(self) -> dict[str, int]:
        """The weights, rounded so that they still add up to 100."""
        whole = {name: int(100 * weight) for name, weight in self.weights.items()}
        shortest = sorted(whole, key=lambda name: whole[name] - 100 * self.weights[name])
        return whole | {name: whole[name] + 1 for name in shortest[: 100 - sum(whole.values())]}

    @cached_property
    def likings(self) -> list[Liking]:
        return self.history.taste.likings

    @property
    def learned(self) -> bool:
        return bool(self.history.marks or self.history.rounds)

    @property
    def likes(self) -> list[str]:
        return self._strongest("likes")

    @property
    def dislikes(self) -> list[str]:
        return self._strongest("dislikes")

    @property
    def agreement(self) -> str:
        """Three shares cannot show a taste that has turned against all three subspaces."""
        agreement = self.history.taste.agreement
        if agreement >= _APART:
            return "Close to" if agreement >= _CLOSE else "Partly like"
        return "Unlike" if agreement > -_APART else "The opposite of"

    def _strongest(self, verdict: str) -> list[str]:
        sure = [each for each in self.likings if self.learned and each.verdict == verdict]
        return [each.label for each in sorted(sure, key=lambda each: -abs(each.mean))[:_NAMED]]


def portraits_of(profiles: Iterable[Profile]) -> list[Portrait]:
    """Without the weights after each round, which are slow to work out."""
    library = snapshot(live_model())
    return [Portrait(profile, history_in(profile, library)) for profile in profiles]
