"""How good a trained model is, on this library's own labels."""

from functools import lru_cache
from typing import Any
from uuid import UUID

from django.http import Http404, QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import require_admin
from feedback.accuracy.editors import against_editors
from feedback.accuracy.evidence import Evidence
from feedback.accuracy.real_rounds import viewers_rounds
from feedback.accuracy.results import results_state
from ranking.live_model import live_model
from ranking.models import HeldOut, ModelVersion
from ranking.modes import MODE_NAMES
from reelrank.models.held_out import Tested


class AccuracyPage(LivePage):
    template = "feedback/accuracy/accuracy.html"
    regions = {
        "head": "feedback/accuracy/head.html",
        "results": "feedback/accuracy/results.html",
        "figures": "feedback/profiles/figures.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.TRAINING]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        versions = ModelVersion.objects.defer("data", "report").order_by("-number")
        reported = list(versions.filter(report__isnull=False))
        live = {each.id for each in live_model().trained.values()}
        # One training makes a model for each mode.
        latest = {tuple(each.modes): each for each in reversed(reported)}.values()
        model = max(latest, key=lambda each: (each.id in live, each.number), default=None) or versions.first()
        if wanted := query.get("model"):
            model = next((each for each in versions if str(each.number) == wanted), None)
            if not model:
                raise Http404
        evidence = None
        if model and model in reported:
            left = HeldOut.objects.filter(model=model, video__binned=None).values_list("id", flat=True)
            evidence = _evidence(model.id, frozenset(left))
        return results_state(user, query, evidence, viewers_rounds()) | {
            "model": model,
            "is_live": model and model.id in live,
            "named": wanted,
            "cuts": against_editors(),
            "modes": model and _modes(model),
            "versions": [(each, _modes(each)) for each in versions],
        }


def _modes(model: ModelVersion) -> str:
    return ", ".join(MODE_NAMES[mode] for mode in model.modes).lower()


@lru_cache(maxsize=4)
def _evidence(model_id: UUID, rows_left: frozenset[int]) -> Evidence:
    """A video that is removed takes its held-out scores with it."""
    model = ModelVersion.objects.get(pk=model_id)
    rows = list(model.held_out.filter(pk__in=rows_left).order_by("id"))
    tested = [Tested.from_bytes(bytes(row.data)) for row in rows]
    ids, spans_s = [row.video_id for row in rows], [row.spans_s for row in rows]
    return Evidence(model.report or {}, model.ranker, ids, spans_s, tested)
