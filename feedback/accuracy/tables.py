"""An experiment's figures as tables of text, for pages and the command line alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from reelrank.experiments.figures import Means

METHOD_NAMES = {"subspace": "Algorithm 1", "bayes": "Bayes"}
MODEL_NAMES = {"prior": "Prior", "single": "Single SVR", "combined": "Combined"}

_COLUMNS = {
    "sessions": ("Lists", ".0f"),
    "ra": ("RA", ".0%"),
    "listed": ("Listed", ".1f"),
    "dif": ("dif", ".1%"),
    "pairwise": ("Pairs right", ".1%"),
    "correlation": ("Rank correlation", ".2f"),
    "own": ("Own pairs", ".1%"),
}


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[tuple[str, list[str]]]


def _table(title: str, rows: Iterable[tuple[str, Means]]) -> Table | None:
    if not (rows := list(rows)):
        return None
    names = [name for name in _COLUMNS if any(name in figures for _, figures in rows)]
    cells = [(label, [_cell(figures.get(name), name) for name in names]) for label, figures in rows]
    return Table(title, [_COLUMNS[name][0] for name in names], cells)


def _cell(figure: float | None, name: str) -> str:
    return "\N{EN DASH}" if figure is None else format(figure, _COLUMNS[name][1])


PAPER = _table(
    "The paper's own figures",
    [
        ("Single SVR", {"ra": 0.85, "dif": 0.144}),
        ("Combined", {"ra": 0.75, "dif": 0.15}),
        ("Combined, after 4 rounds", {"ra": 0.95, "dif": 0.122}),
    ],
)


def of_models(report: Mapping[str, Any]) -> Table | None:
    rows = [(name, report["models"][key]) for key, name in MODEL_NAMES.items() if key in report["models"]]
    if report["agreement"]:
        rows.append(("Raters' own agreement", report["agreement"]))
    return _table("Before any feedback", rows)


def replayed(report: Mapping[str, Any], where: str) -> dict[str, Sequence[Means]]:
    """By method, the figures before any feedback and after each round."""
    found = {method: report["replayed"].get(method, {}).get(where) for method in METHOD_NAMES}
    return {method: steps for method, steps in found.items() if steps}


def of_replays(report: Mapping[str, Any], where: str) -> Table | None:
    rows: dict[str, Means] = {}
    for method, (before, *rounds) in replayed(report, where).items():
        rows.setdefault("No feedback", before)
        rows |= {f"{METHOD_NAMES[method]}, after {count}": each for count, each in enumerate(rounds, 1)}
    title = "the match that was marked" if where == "marked" else "rallies that were not marked"
    return _table(f"Replayed, on {title}", rows.items())


def of_real(rounds: Mapping[str, Sequence[Means]]) -> Table | None:
    rows = (
        (f"{name}, round {number}", figures)
        for method, name in METHOD_NAMES.items()
        for number, figures in enumerate(rounds.get(method, ()), 1)
    )
    return _table("Real feedback", rows)
