"""What the accuracy page and a study's page both show."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import QueryDict

from accounts.models import User
from feedback.accuracy import charts, tables
from feedback.accuracy.evidence import Evidence, curves_state
from reelrank.experiments.figures import Means


def results_state(
    user: User, query: QueryDict, evidence: Evidence | None, real: Mapping[str, Sequence[Means]]
) -> dict[str, Any]:
    """`real` holds people's own rounds, by method."""
    figures = {"ra-real": charts.real_ra(real)} if real else {}
    state = {"real": tables.of_real(real), "real_legend": _legend(real), "paper": tables.PAPER}
    if not (evidence and evidence.report["rallies"]):
        return state | {"figures": figures}
    report, curves = evidence.report, curves_state(user, evidence, query.get("video"))
    return {
        **state,
        **curves,
        "report": report,
        "legend": _legend(report["replayed"]),
        "models_legend": _legend(report["models"]),
        "before": tables.of_models(report),
        "replays": {where: tables.of_replays(report, where) for where in ("unmarked", "marked")},
        "figures": figures | evidence.replay_figures | curves["figures"],
    }


def _legend(drawn: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(charts.NAMES[key], colour) for key, colour in charts.COLOURS.items() if key in drawn]
