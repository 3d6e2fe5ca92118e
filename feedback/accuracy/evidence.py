"""The held-out scores behind a report, from which one video's curves are drawn."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from uuid import UUID

from accounts.models import User
from feedback.accuracy import charts, tables
from feedback.plotting import Figure
from library.models import Video
from ranking.blind import unfinished_ids
from reelrank.experiments import Protocol
from reelrank.experiments.matches import Match
from reelrank.experiments.replays import scores_after_feedback
from reelrank.experiments.report import model_scores
from reelrank.models.held_out import Tested
from reelrank.models.metrics import comparable
from reelrank.models.ranker import Ranker
from reelrank.timecode import timecode


@dataclass(frozen=True, eq=False)
class Evidence:
    """Never changed, so that what is drawn from it can be kept. The lists go by video."""

    report: Mapping[str, Any]
    ranker: Ranker
    video_ids: list[UUID]
    spans_s: list[Any]
    tested: list[Tested]

    @cached_property
    def groups(self) -> list[list[int]]:
        return comparable([each.truth for each in self.tested])

    @cached_property
    def replay_figures(self) -> dict[str, Figure]:
        ceiling = self.report["agreement"].get("ra")
        found = {where: tables.replayed(self.report, where) for where in ("unmarked", "marked")}
        return {f"ra-{where}": charts.replayed_ra(steps, ceiling) for where, steps in found.items() if steps}


def curves_state(user: User, evidence: Evidence, wanted: str | None) -> dict[str, Any]:
    """Of the video that is wanted, or else the first that this admin may see the scores of."""
    blind, ids = unfinished_ids(user), evidence.video_ids
    groups = {str(ids[own[0]]): own for own in evidence.groups if blind.isdisjoint(ids[at] for at in own)}
    state: dict[str, Any] = {"withheld_curves": len(evidence.groups) - len(groups), "figures": {}}
    if not groups:
        return state
    titles = dict(Video.objects.filter(pk__in=list(groups)).values_list("id", "title"))
    choices = {
        key: f"{len(own)} short clips together" if own[1:] else titles.get(UUID(key), "")
        for key, own in groups.items()
    }
    chosen = wanted if wanted in groups else next(iter(groups))
    return state | {"choices": choices, "chosen": chosen, "figures": _curves(evidence, tuple(groups[chosen]))}


@lru_cache(maxsize=16)
def _curves(evidence: Evidence, group: tuple[int, ...]) -> dict[str, Figure]:
    match, protocol = Match.of(evidence.tested, group), Protocol(**evidence.report["protocol"])
    names = [f"at {timecode(evidence.spans_s[at][row][0])}" for at, row in match.origins]
    models = {name: own for name, own in model_scores(match.tested).items() if name != "prior"}
    after = {
        method: scores_after_feedback(match, evidence.ranker, method, protocol)
        for method in evidence.report["replayed"]
    }
    return {
        "curves-before": charts.curves(match.tested.truth, models, names),
        "curves-after": charts.curves(match.tested.truth, after, names),
    }
