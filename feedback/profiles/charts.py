"""The profile's Plotly figures. The page's script adds the colours of its theme."""

from collections.abc import Sequence
from typing import Any

from plotly import graph_objects as go

from feedback.profile import PastRound
from reelrank.records import SUBSPACES

_LAYOUT = {"template": {}, "dragmode": False, "margin": {"l": 8, "r": 8, "t": 8, "b": 8}}
_AXIS = {"automargin": True, "fixedrange": True, "zeroline": False}
_SHARES = {**_AXIS, "tickformat": ".0%"}


def weights_chart(weights: dict[str, float]) -> dict[str, Any]:
    bars = [
        go.Bar(
            name=name,
            x=[name.title()],
            y=[weight],
            texttemplate="%{y:.0%}",
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
        for name, weight in weights.items()
    ]
    return _figure(
        bars,
        showlegend=False,
        bargap=0.35,
        barcornerradius=8,
        xaxis=_AXIS,
        yaxis={**_SHARES, "range": [0, max(0.5, *weights.values()) * 1.15]},
    )


def path_chart(rounds: Sequence[PastRound]) -> dict[str, Any]:
    """The weights at the start and after each round."""
    lines = [
        go.Scatter(
            name=name,
            x=list(range(len(rounds) + 1)),
            y=[1 / len(SUBSPACES), *(each.weights[name] for each in rounds if each.weights)],
            mode="lines+markers",
            cliponaxis=False,
            hovertemplate="%{y:.0%}",
        )
        for name in SUBSPACES
    ]
    return _figure(
        lines,
        hovermode="x unified",
        showlegend=False,
        xaxis={
            **_AXIS,
            "title": {"text": "Round", "font_size": 13},
            "showgrid": False,
            "dtick": max(1, len(rounds) // 8),
        },
        yaxis={**_SHARES, "rangemode": "tozero"},
    )


def _figure(traces: list[Any], **layout: Any) -> dict[str, Any]:
    figure: dict[str, Any] = go.Figure(traces, {**_LAYOUT, **layout}).to_plotly_json()
    return figure
