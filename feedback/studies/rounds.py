"""Participants' rounds: what is stored of each, and what they come to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from feedback.accuracy.real_rounds import RealRound, by_round
from feedback.studies.models import Study, StudyEntry
from reelrank.experiments.figures import Means, averaged, of_list, of_order
from reelrank.experiments.protocol import Standing
from reelrank.models.held_out import Tested
from reelrank.models.ranker import Ranker
from reelrank.records import Floats

Ended: TypeAlias = dict[str, Any]
"""The value of a round's `StudyEntry`."""

Sessions: TypeAlias = Mapping[tuple[int, int], Sequence[Ended]]
"""By user and `StudyVideo`."""

CONTENT, CONVERGED = "content", "converged"


def end_round(before: Standing, truth: Floats, marks: Mapping[int, bool], content: bool) -> Ended:
    """A mark from an earlier round still counts while its rally is on the list."""
    passing, next_best = before.listed
    given = {row: marks[row] for row in passing + next_best if row in marks}
    satisfying = np.array([given.get(row, False) for row in range(len(truth))])
    figures = of_list(passing, satisfying, before.scores, truth) | of_order(before.scores, truth)
    return {
        "passing": passing,
        "next_best": next_best,
        "marks": list(map(list, given.items())),
        "figures": averaged([figures]),
        "ending": CONTENT if content else CONVERGED if before.after(given).converged else "",
    }


def replayed_rounds(study: Study, ranker: Ranker, tested: Tested, rounds: Sequence[Ended]) -> list[Ended]:
    """The same rounds, worked out from their marks alone."""
    standing, again = study.protocol.begin(ranker, study.method, tested.assessment), []
    for ended in rounds:
        marks = dict(ended["marks"])
        again.append(end_round(standing, tested.truth, marks, ended["ending"] == CONTENT))
        standing = standing.after(marks)
    return again


def ended_rounds(study: Study, **only: Any) -> Sessions:
    entries = StudyEntry.objects.filter(part__study=study, kind=StudyEntry.Kind.ROUND, **only).order_by("id")
    sessions = defaultdict(list)
    for user_id, part_id, value in entries.values_list("user", "part", "value"):
        sessions[user_id, part_id].append(value)
    return dict(sessions)


def is_over(rounds: Sequence[Ended]) -> bool:
    return bool(rounds and rounds[-1]["ending"])


def real_figures(study: Study, sessions: Sessions) -> dict[str, list[Means]]:
    numbered = (each for rounds in sessions.values() for each in enumerate(rounds, 1))
    return by_round(RealRound(study.method, number, ended["figures"]) for number, ended in numbered)
