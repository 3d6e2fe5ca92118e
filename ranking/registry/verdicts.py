"""How a model did, in words."""

from dataclasses import dataclass

from ranking.live_model import LiveModel
from ranking.models import ModelVersion, SceneVersion
from ranking.modes import MODE_NAMES
from ranking.scenes.contests import Outcome
from reelrank.models.contest import Contest
from reelrank.scene.model_file import SOURCES


@dataclass(frozen=True)
class Verdict:
    model: ModelVersion | SceneVersion
    mode: str
    live: bool
    words: str

    @property
    def name(self) -> str:
        return place_name(getattr(self.model, "sport", ""), self.mode)

    @property
    def of_scenes(self) -> bool:
        return isinstance(self.model, SceneVersion)


def place_name(sport: str, mode: str) -> str:
    return f"{MODE_NAMES[mode]}, {sport}" if sport else MODE_NAMES[mode]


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


def scene_verdicts(model: SceneVersion, live: LiveModel) -> list[Verdict]:
    return [
        Verdict(model, mode, live.scenes.get((model.sport, mode)) == model, _scene_words(model, mode))
        for mode in model.modes
    ]


def _scene_words(model: SceneVersion, mode: str) -> str:
    if mode not in model.contests:
        return "It was tested in the library that it came from, and not here."
    result = Outcome(**model.contests[mode])
    judges = " and ".join(SOURCES[source] for source in result.on)
    words = [
        f"On {result.segments:,} held-out segments it ordered {result.alone:.1%} of pairs as {judges} did; "
        f"luck can reach {min(result.luck, 1):.1%}."
    ]
    for rival, new, own in result.matches:
        if new is None or own is None:
            words.append(f"No labels were left to compare it with {rival} on.")
        elif result.on == ["labels"]:
            words.append(f"The combined ranking reached {new:.1%} with it, and {own:.1%} with {rival}.")
        else:
            words.append(f"Where both could be tested it reached {new:.1%}, against {own:.1%} for {rival}.")
    return " ".join(words)
