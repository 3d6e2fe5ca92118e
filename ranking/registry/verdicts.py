"""How a model did, in words."""

from dataclasses import dataclass

from ranking.live_model import LiveModel
from ranking.models import ModelVersion
from ranking.modes import MODE_NAMES
from reelrank.models.contest import Contest


@dataclass(frozen=True)
class Verdict:
    model: ModelVersion
    mode: str
    live: bool
    words: str

    @property
    def name(self) -> str:
        return MODE_NAMES[self.mode]


def verdict(model: ModelVersion, mode: str, live: LiveModel) -> Verdict:
    return Verdict(model, mode, live.of(mode).id == model.id, _words(model, mode))


def _words(model: ModelVersion, mode: str) -> str:
    if not (stored := dict(model.contests.get(mode, {}))):
        if model.imported:
            return "This library had no scores to test it on."
        return "There were no scores to test it on that the live model had not learned from."
    rival = stored.pop("rival")
    result = Contest(**stored)
    rallies = f"{result.rallies:,} {'scored' if model.imported else 'held-out'} rallies"
    figures = f"On {rallies} it ordered {result.new:.1%} of pairs rightly, and {rival} {result.live:.1%}."
    if result.new > result.live and not result.won:
        return f"{figures} On so few, luck alone can reach {min(result.chance, 1):.0%}."
    return figures
