"""What all Plotly figures share. A trace's `meta` names its colour, which the page takes from its theme."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from plotly import graph_objects as go

Figure: TypeAlias = dict[str, Any]

_LAYOUT = {"template": {}, "dragmode": False, "showlegend": False, "margin": {"l": 8, "r": 8, "t": 8, "b": 8}}
AXIS = {"automargin": True, "fixedrange": True, "zeroline": False, "ticklabelstandoff": 5}
SHARES = {**AXIS, "tickformat": ".0%", "rangemode": "tozero"}
ROUNDS_AXIS = {**AXIS, "title": {"text": "Round", "font_size": 13}, "showgrid": False}
_TICKS = 6
FEW_ROUNDS = 8  # that a phone has room to label


def figure_of(traces: list[Any], **layout: Any) -> Figure:
    figure: Figure = go.Figure(traces, {**_LAYOUT, **layout}).to_plotly_json()
    return figure


def rounds_axis(count: int) -> dict[str, Any]:
    return {**ROUNDS_AXIS, "range": [0.5, max(count, 4) + 0.5], "dtick": tick_step(count)}


def tick_step(count: int) -> int:
    return next(
        size * 10**power for power in range(9) for size in (1, 2, 5) if size * 10**power * _TICKS >= count
    )


def share_line(x: range, y: Sequence[float | None], **trace: Any) -> go.Scatter:
    mode = "lines+markers" if len(x) <= 3 * FEW_ROUNDS else "lines"
    return go.Scatter(x=list(x), y=y, mode=mode, cliponaxis=False, hovertemplate="%{y:.0%}", **trace)
