"""A viewer's taste, recomputed from their log. Nothing learned is stored, so nothing can go stale."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any
from uuid import UUID

from accounts.models import User
from feedback.log import Sheet, since_reset
from feedback.models import Entry
from library.models import Analysis
from ranking.live_model import LiveModel
from reelrank.taste.taste import METHOD, Taste


@dataclass(frozen=True)
class PastRound:
    video_id: UUID
    ended: datetime
    shown: int
    satisfied: int
    ra: float | None
    converged: bool
    weights: dict[str, float] | None


@dataclass(frozen=True)
class Profile:
    taste: Taste
    rounds: tuple[PastRound, ...]


def profile_of(user: User, model: LiveModel, *, with_path: bool = False) -> Profile:
    """`with_path` adds the weights after each round, which costs `bayes` one fit per round."""
    log = Entry.objects.filter(user=user)
    # Marks and plays count only once their round ends.
    last = log.exclude(kind__in=[Entry.Kind.MARK, Entry.Kind.PLAY]).values_list("client_id", flat=True).last()
    analyses = Analysis.objects.filter(video__in=log.filter(kind=Entry.Kind.ROUND).values("video"))
    return _replay(user.pk, model, last, frozenset(analyses.values_list("id", flat=True)), with_path)


@lru_cache(maxsize=512)
def _replay(
    user_id: int, model: LiveModel, last: UUID | None, analysis_ids: frozenset[UUID], with_path: bool
) -> Profile:
    changes = list(Entry.objects.filter(user=user_id, kind=Entry.Kind.SETTINGS))
    chosen: dict[str, Any] = {name: value for change in changes for name, value in change.value.items()}
    # The method applies to the whole log; M, conf and thres only to the rounds that follow them.
    taste = Taste(model.ranker, chosen.get("method", METHOD))

    analyses = list(Analysis.objects.filter(pk__in=analysis_ids))
    sheets = {analysis.video_id: Sheet(analysis) for analysis in analyses}
    assessments = {analysis.video_id: model.assess(analysis) for analysis in analyses}
    rounds = []
    for entry in sorted([*changes, *since_reset(user_id).filter(video__in=sheets)], key=lambda e: e.id):
        if entry.video_id is None:
            for name in entry.value.keys() - {"method"}:
                setattr(taste, name, entry.value[name])
            continue
        sheet = sheets[entry.video_id]
        if entry.kind == Entry.Kind.ROUND:
            shown = sheet.rows(entry.value["passing"])
            # A mark from an earlier round still counts while its rally is on the list.
            counted = sheet.marked.union(shown, sheet.rows(entry.value["next_best"]))
            marks = {row: mark for row, mark in sheet.marks.items() if row in counted}
            marks = {row: mark for row, mark in marks.items() if mark is not None or row in sheet.marked}
            result = taste.update(assessments[entry.video_id], marks, played=sheet.played, shown=shown)
            rounds.append(
                PastRound(
                    video_id=entry.video_id,
                    ended=entry.created,
                    shown=len(shown),
                    satisfied=sum(bool(marks.get(row)) for row in shown),
                    ra=result.ra,
                    converged=result.converged,
                    weights=taste.weights if with_path else None,
                )
            )
        sheet.read(entry)
    return Profile(taste, tuple(rounds))
