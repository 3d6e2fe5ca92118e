"""One viewer's taste under both methods, and all that can be asked of it."""

import copy
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reelrank.errors import BadInput
from reelrank.models.catalogue import home_of
from reelrank.models.measures import numbers, table_of
from reelrank.models.ranker import EQUAL_WEIGHTS, WEIGHED, Assessment, Rallies, Ranker
from reelrank.models.scale import HIGHEST, from_log_odds
from reelrank.records import SCENE, SUBSPACES, Floats
from reelrank.taste import contributions
from reelrank.taste.bayes import BayesLearner
from reelrank.taste.likings import Liking, agreement_of, likings_of
from reelrank.taste.reasons import Reasons, in_words
from reelrank.taste.rounds import Feedback, Round, check_rows, has_converged, shortlist
from reelrank.taste.subspace import next_weights
from reelrank.taste.telling import most_telling
from reelrank.taste.terms import NAMES, PARTS, terms_of

METHODS = ("bayes", "subspace")
METHOD, M, CONF, THRES = "bayes", 20, 0.7, 0.05


class Taste:
    """One viewer's ranking. It starts as the ranker's, and marks move it.

    Both methods learn from everything, so `method` can be changed at any time. With `scene`, or once
    it has learned from a video with scene scores, there is a fourth weight.
    """

    def __init__(
        self,
        ranker: Ranker,
        method: str = METHOD,
        *,
        conf: float = CONF,
        m: int = M,
        thres: float = THRES,
        scene: bool = False,
    ) -> None:
        if not isinstance(ranker, Ranker):
            raise BadInput(f"A taste builds on a Ranker; got {ranker!r}.")
        if not (0 <= conf <= HIGHEST and m >= 1 and m % 1 == 0 and thres >= 0):
            raise BadInput(
                f"Need conf from 0 to 1, a whole m from 1, thres from 0; got {conf}, {m}, {thres}."
            )
        self.ranker, self.method, self.conf, self.m, self.thres = ranker, method, conf, int(m), thres
        self.rounds: list[Round] = []
        self._last_ra: dict[Hashable, float | None] = {}
        self._subspace_weights, self._bayes = EQUAL_WEIGHTS, BayesLearner(ranker, with_scene=scene)

    @property
    def method(self) -> str:
        return self._method

    @method.setter
    def method(self, method: str) -> None:
        if method not in METHODS:
            raise BadInput(f"The method must be {' or '.join(map(repr, METHODS))}; got {method!r}.")
        self._method = method

    def copy(self) -> Self:
        """A taste that goes its own way from here."""
        twin = copy.copy(self)
        twin.rounds, twin._last_ra = self.rounds.copy(), self._last_ra.copy()
        return twin

    def score(self, video: Rallies) -> Floats:
        """This viewer's score of each rally of a video or a catalogue, from 0.1 to 1.0."""
        rallies = self.ranker.assess(video)
        if self.method == "bayes":
            return self._bayes.score(rallies)
        return rallies.combined(self._subspace_weights)

    def guess(self, video: Rallies, rows: Sequence[int]) -> Floats:
        """What these rows would score, going by their features alone and not by the marks on them."""
        rallies = self.ranker.assess(video)
        if self.method == "bayes":
            return from_log_odds(self._bayes.guess(rallies, rows))
        return rallies.combined(self._subspace_weights)[list(rows)]

    def mark(self, video: Rallies, marks: Mapping[int, bool | None]) -> None:
        """Learn from marks without ending the round. Algorithm 1 waits for the round's end."""
        self._bayes = self._bayes.told(Feedback(video, marks).assessed_by(self.ranker), marks)

    def update(
        self,
        video: Rallies,
        marks: Mapping[int, bool | None],
        *,
        played: Iterable[int] = (),
        shown: Collection[int] | None = None,
    ) -> Round:
        """End a round on one video, which is a session of its own.

        `marks` maps a row to whether it satisfied, or to None to take an earlier mark back. `played`
        names the rows that the viewer watched. `shown` is the list that RA is measured on; by default
        the current top `m` that pass `conf`.
        """
        video = self.ranker.assess(video)
        if shown is None:
            shown, _ = shortlist(self.score(video), self.m, self.conf)
        return self.end_round([Feedback(video, marks, list(played), shown)], session=("video", video.key))

    def end_round(self, feedback: Iterable[Feedback], *, session: Hashable = None) -> Round:
        """End a round over any number of videos. RA is compared with the same session's last round."""
        parts = [(each, each.assessed_by(self.ranker)) for each in feedback]
        listed = [bool(each.marks.get(row)) for each, _ in parts for row in each.shown]
        ra = sum(listed) / len(listed) if listed else None
        before, self._last_ra[session] = self._last_ra.get(session), ra
        satisfying = [np.empty((0, len(WEIGHED)))]
        for each, video in parts:
            satisfying.append(video.parts[[row for row, mark in each.marks.items() if mark]])
            self._bayes = self._bayes.told(video, each.marks, each.played)
        self._subspace_weights = next_weights(self._subspace_weights, np.vstack(satisfying), self.conf)
        self.rounds.append(Round(ra, has_converged(before, ra, self.thres)))
        return self.rounds[-1]

    @property
    def weights(self) -> dict[str, float]:
        """The visual, audio, temporal and perhaps scene weights, which sum to 1."""
        weights = (
            self._bayes.weights if self.method == "bayes" else self._subspace_weights[: len(self._names)]
        )
        return dict(zip(self._names, (weights / weights.sum()).tolist(), strict=True))

    @property
    def _names(self) -> tuple[str, ...]:
        return WEIGHED if self._bayes.with_scene else tuple(SUBSPACES)

    def set_weights(self, weights: Mapping[str, float]) -> None:
        """Set the weights of both methods, in any unit. Later marks move them on from there.

        A scene weight is ignored while there is no scene. If left out, it is the mean of the others.
        """
        if not isinstance(weights, Mapping) or weights.keys() - {SCENE} != SUBSPACES.keys():
            raise BadInput(f"Give a weight for each of {', '.join(self._names)}; got {weights!r}.")
        given = numbers([weights[name] for name in WEIGHED if name in weights], "Weights")
        if given.ndim != 1 or not (np.isfinite(given).all() and given.min() >= 0 and given.any()):
            raise BadInput(f"Weights must be numbers from 0, and not all 0; got {weights!r}.")
        given = given / given.max()
        given = given if SCENE in weights else np.r_[given, given.mean()]
        if not given[: len(self._names)].any():
            given = EQUAL_WEIGHTS
        self._subspace_weights, own = given / given.sum(), given[: len(self._names)]
        self._bayes = self._bayes.reweighted(own / own.sum())

    @property
    def likings(self) -> list[Liking]:
        """What the marks show of each feature. Only `bayes` ranks by them."""
        return likings_of(self._bayes)

    @property
    def agreement(self) -> float:
        """From 1, where the marks show the combined model's own taste, to -1 for its opposite."""
        return agreement_of(self._bayes)

    def reasons(
        self,
        video: Rallies,
        rows: Iterable[int],
        values: Sequence[Mapping[str, float | None]] | None = None,
        *,
        scores: Floats | None = None,
    ) -> list[Reasons]:
        """Why each of these rows has its score.

        An assessment has lost its measures, so "19 strokes" needs `values`: each row's features and
        extras by name. `scores`, from `score(video)`, saves working them out again.
        """
        rallies, rows = self.ranker.assess(video), list(rows)
        check_rows(rallies, rows)
        if values is None:
            table = (
                np.full((len(rows), len(NAMES)), np.nan)
                if isinstance(video, Assessment)
                else table_of(video)[rows]
            )
            values = [dict(zip(NAMES, each, strict=True)) for each in table.tolist()]
        if len(values) != len(rows):
            raise BadInput(f"Give the values of each of the {len(rows)} rows; got {len(values)}.")
        given = unmarked = (self.score(rallies) if scores is None else scores)[rows]
        if self.method == "bayes":
            parts = contributions.under_bayes(self._bayes, rallies, rows)
            unmarked = self.guess(rallies, rows)
        else:
            parts = contributions.under_weights(self.ranker, rallies, rows, self._subspace_weights)
        by_mark, bases = (given - unmarked).round(12).tolist(), (unmarked - parts.sum(axis=1)).tolist()
        return [
            Reasons(
                parts=dict(zip(PARTS, parts[index].tolist(), strict=True), mark=by_mark[index]),
                base=bases[index],
                words=in_words(parts[index], *home_of(rallies, row), values[index]),
            )
            for index, row in enumerate(rows)
        ]

    def most_telling(
        self, video: Rallies, lengths_s: ArrayLike, budget_s: float = 60, among: ArrayLike | None = None
    ) -> list[int]:
        """The unmarked rows whose marks would teach the most, and that play within `budget_s` together.

        `lengths_s` is how long each row plays. Only rows that are true in `among` take part.
        """
        rallies, lengths = self.ranker.assess(video), numbers(lengths_s, "Lengths")
        count = len(rallies.standard)
        allowed = np.ones(count, bool) if among is None else np.array(among, bool)
        if not lengths.shape == allowed.shape == (count,):
            raise BadInput(f"`lengths_s` and `among` need a value for each of the {count} rallies.")
        if not ((lengths > 0).all() and 0 <= budget_s < np.inf):
            raise BadInput("Lengths must be above 0 seconds, and the budget a number of seconds from 0.")
        rows, signs = self._bayes.judged(rallies)
        allowed[rows[signs != 0]] = False
        # Expecting a viewer who goes by looks, it would spend the minute on whatever looks odd.
        belief = replace(self._bayes.having_met(rallies), with_looks=False).belief
        return most_telling(belief, terms_of(rallies), lengths, budget_s, np.flatnonzero(allowed))
