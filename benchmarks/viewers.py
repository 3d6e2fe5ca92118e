"""Simulated viewers, for the feedback benchmark and the tests."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import permutations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank import Ranker, Taste
from reelrank.models.measures import Measures
from reelrank.models.ranker import Assessment
from reelrank.models.scale import from_log_odds
from reelrank.records import COLUMNS, EXTRAS, FEATURES, LOOKS, Floats
from reelrank.taste.rounds import shortlist
from reelrank.taste.taste import METHOD
from tests import simulated

# Frozen. These three were fitted to CALIBRATION alone, and are not to move with the learner.
CORRELATION, PANEL_SHARE, NOISE = 0.2, 0.28, 0.3
RALLIES, ENJOYED_SHARE, SLIPS, TOP = 200, 0.25, 0.05, 20

CALIBRATION = {
    "one subspace": (0.89, 0.89),
    "one feature": (0.76, 0.77),
    "likes one feature, dislikes another": (0.39, 0.44),
}
"""The precision that the simulation must give with no feedback, and after four rounds of Algorithm 1."""

_RATERS_NOISE = 0.4
_LOOK_VARIANCES = 1 / np.arange(1, LOOKS + 1)  # about as they fall in real footage
_LOOKS_AS_FEATURES, _SCENE_AS_PANEL = 0.5, 0.7  # correlations
_LABELLED_MATCHES = 2 * 10**6, 2 * 10**6 + 1
_MATCHES_A_SEED = 10**7
_PAIRS = list(permutations(range(len(FEATURES)), 2))
_LENGTH = FEATURES.index("hd")


@dataclass(frozen=True, eq=False)
class Match:
    number: int
    measures: Measures
    latent: Floats
    """The standard normal values behind the features."""

    @cached_property
    def panel(self) -> Floats:
        """The raters find more of every feature more exciting."""
        return _unit(self.latent.sum(axis=1))

    @cached_property
    def _own(self) -> Floats:
        """What the picture shows and no feature does: the looks' part, and then the scene's."""
        return np.random.default_rng([self.number, 2]).normal(size=(RALLIES, LOOKS + 1))

    @cached_property
    def looks(self) -> Floats:
        """Every second one goes with a feature, and the others with nothing."""
        looks = self._own[:, :LOOKS].copy()
        related = np.s_[:, : 2 * len(FEATURES) : 2]
        looks[related] = _correlated(self.latent, looks[related], _LOOKS_AS_FEATURES)
        return looks * np.sqrt(_LOOK_VARIANCES / _LOOK_VARIANCES.mean())

    @cached_property
    def scene(self) -> Floats:
        """In standard units. The features already tell all of the panel's taste, so this only distracts."""
        return _correlated(self.panel, self._own[:, LOOKS], _SCENE_AS_PANEL)

    @property
    def plays_s(self) -> Floats:
        """Each rally with a lead-in and its cheer."""
        return 2 + self.measures.features[:, _LENGTH] + self.measures.features[:, FEATURES.index("cd")]


@lru_cache(maxsize=2048)
def match(number: int) -> Match:
    features, latent = simulated.match(number, RALLIES, np.sqrt([CORRELATION, 1 - CORRELATION]))
    extras = np.column_stack(simulated.extras_of(number, features, latent))
    return Match(number, Measures(features, extras), latent)


@cache
def panel_ranker() -> Ranker:
    """Trained on the panel's scores of two matches that no viewer sees."""
    labelled = []
    for index, number in enumerate(_LABELLED_MATCHES):
        opinion = match(number).panel + _RATERS_NOISE * np.random.default_rng(index).normal(size=RALLIES)
        labelled.append((match(number).measures, np.clip(0.55 + 0.17 * opinion, 0.1, 1)))
    return Ranker.fit(labelled)


Leaning: TypeAlias = Callable[[Match, int], Floats]
"""What draws the viewer of that number to each rally, in any unit."""


def _opposed(played: Match, viewer: int) -> Floats:
    liked, disliked = _PAIRS[viewer % len(_PAIRS)]
    return played.latent[:, liked] - played.latent[:, disliked]


def _extra(name: str) -> Leaning:
    return lambda played, _: np.log1p(played.measures.extras[:, EXTRAS.index(name)])


LEANINGS: dict[str, Leaning] = {
    "one subspace": lambda played, n: played.latent[:, [*COLUMNS.values()][n % len(COLUMNS)]].sum(axis=1),
    "one feature": lambda played, n: played.latent[:, n % len(FEATURES)],
    "likes one feature, dislikes another": _opposed,
    "agrees with the panel": lambda played, _: played.panel,
    "the panel's opposite": lambda played, _: -played.panel,
    "middling lengths": lambda played, _: -np.abs(played.latent[:, _LENGTH]),
    "some of every feature": lambda played, n: played.latent @ np.random.default_rng(n).normal(size=7),
    "many strokes": _extra("strokes"),
    "fast swinging": _extra("swing_rate"),
    "replayed rallies": _extra("replays"),
    "the scene": lambda played, _: played.scene,
    "one look": lambda played, n: played.looks[:, n % 6],
    "some of every look": lambda played, n: played.looks @ np.random.default_rng(n).normal(size=LOOKS),
    "one feature and one look": lambda played, n: (
        played.latent[:, n % len(FEATURES)] + _unit(played.looks[:, n % 6])
    ),
}


@dataclass(frozen=True)
class Viewer:
    kind: str
    number: int
    """Chooses the features that they care for, their matches and their luck."""

    seed: int = 0
    noise: float = NOISE
    slips: float = SLIPS
    """At 0.5 they click at random."""

    marks_dislikes: bool = True
    diligence: float = 1.0
    """The share of their marks that they trouble to give. The other rallies are played all the same."""

    with_extras: bool = True
    with_scene: bool = True
    with_looks: bool = True
    """Whether the learner is given them."""

    mind: int = 0
    """Another value gives the same viewer other features to care for."""

    def taste(self, method: str = METHOD, ranker: Ranker | None = None) -> Taste:
        """Before any mark."""
        return Taste(ranker or panel_ranker(), method, scene=self.with_scene)

    def match(self, turn: int) -> Match:
        """Turn 0 is the match that they never mark. Each round has a fresh one."""
        return match((self.seed + 1) * _MATCHES_A_SEED + self.number + turn)

    def video(self, ranker: Ranker, turn: int) -> Assessment:
        return _assessed(ranker, self.match(turn), self.with_extras, self.with_scene, self.with_looks)

    def liking(self, turn: int) -> Floats:
        """Before noise, and so the best ranking that the features allow."""
        played = self.match(turn)
        own = _unit(LEANINGS[self.kind](played, self.number + self.mind))
        return own if "panel" in self.kind else own + PANEL_SHARE * played.panel

    def enjoys(self, turn: int) -> NDArray[np.bool_]:
        felt = self.liking(turn) + self.noise * self._luck(turn, 0).normal(size=RALLIES)
        return felt >= np.sort(felt)[-round(ENJOYED_SHARE * RALLIES)]

    def marks(self, turn: int, rows: list[int]) -> dict[int, bool | None]:
        clicks = (self.enjoys(turn) ^ (self._luck(turn, 1).random(RALLIES) < self.slips)).tolist()
        given = self._luck(turn, 2).random(RALLIES) < self.diligence
        return {row: clicks[row] for row in rows if given[row] and (clicks[row] or self.marks_dislikes)}

    def give_round(self, taste: Taste, turn: int) -> None:
        """Play and mark the top of a fresh match."""
        video = self.video(taste.ranker, turn)
        rows = top(taste.score(video))
        taste.update(video, self.marks(turn, rows), played=rows, shown=rows)

    def precision(self, taste: Taste) -> float:
        """The share that they enjoy of the top of the match that they never marked."""
        return self.precision_of(taste.score(self.video(taste.ranker, 0)))

    def precision_of(self, scores: Floats) -> float:
        return float(self.enjoys(0)[top(scores)].mean())

    def precisions(self, taste: Taste, rounds: int, after: int = 0) -> Iterator[float]:
        """Now, and after each of so many more rounds."""
        yield self.precision(taste)
        for turn in range(after + 1, after + rounds + 1):
            self.give_round(taste, turn)
            yield self.precision(taste)

    def changed(self) -> "Viewer":
        return replace(self, mind=self.mind + 17)

    def _luck(self, turn: int, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.number, turn, stream])


def top(scores: Floats, count: int = TOP) -> list[int]:
    return shortlist(scores, count, conf=-np.inf)[0]


@lru_cache(maxsize=2048)
def _assessed(
    ranker: Ranker, played: Match, with_extras: bool, with_scene: bool, with_looks: bool
) -> Assessment:
    measures = Measures(
        played.measures.features,
        played.measures.extras if with_extras else np.empty((0, len(EXTRAS))),
        scene=from_log_odds(played.scene) if with_scene else None,
        looks=played.looks if with_looks else None,
    )
    return ranker.assess(measures)


def _correlated(values: Floats, own: Floats, correlation: float) -> Floats:
    return correlation * values + np.sqrt(1 - correlation**2) * own


def _unit(values: Floats) -> Floats:
    return values / values.std()
