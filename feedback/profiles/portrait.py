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
from reelrank.taste.taste import Taste

_CLOSE, _APART = 0.8, 0.3  # agreements
_PROBABLE = 0.5  # of the way to the end of a 90% interval, which makes odds of four to one


@dataclass
class Portrait:
    profile: Profile
    history: History

    @cached_property
    def weights(self) -> dict[str, float]:
        return self.history.taste.weights

    @cached_property
    def percents(self) -> dict[str, int]:
        return {name: round(100 * weight) for name, weight in self.weights.items()}

    @cached_property
    def by_all_marks(self) -> Taste:
        return self.history.told_everything()

    @cached_property
    def likings(self) -> list[Liking]:
        return self.by_all_marks.likings

    @property
    def learned(self) -> bool:
        return bool(self.history.marks or self.history.rounds)

    @cached_property
    def verdicts(self) -> dict[Liking, str]:
        return {each: _verdict(each) if self.learned else "Unsure" for each in self.likings}

    @property
    def leanings(self) -> list[str]:
        """The strongest like and the strongest dislike, in words."""
        known = [each for each, verdict in self.verdicts.items() if verdict != "Unsure"]
        ordered = sorted(known, key=lambda each: each.mean)
        likes = [f"likes {each.label.lower()}" for each in ordered[-1:] if each.mean > 0]
        return likes + [f"dislikes {each.label.lower()}" for each in ordered[:1] if each.mean < 0]

    @property
    def agreement(self) -> str:
        """Three shares cannot show a taste that has turned against all three subspaces."""
        agreement = self.by_all_marks.agreement
        if agreement >= _APART:
            return "close to" if agreement >= _CLOSE else "partly like"
        return "unlike" if agreement > -_APART else "the opposite of"


def _verdict(liking: Liking) -> str:
    word = "liked" if liking.mean > 0 else "disliked"
    if liking.verdict != "unsure":
        return word.title()
    return f"Maybe {word}" if abs(liking.mean) > _PROBABLE * (liking.high - liking.mean) else "Unsure"


def portraits_of(profiles: Iterable[Profile]) -> list[Portrait]:
    """Without the weights after each round, which are slow to work out."""
    library = snapshot(live_model())
    return [Portrait(profile, history_in(profile, library)) for profile in profiles]
