"""The paper's figures 2, 3 and 4."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from plotly import graph_objects as go

from feedback.accuracy.tables import METHOD_NAMES, MODEL_NAMES
from feedback.plotting import AXIS, ROUNDS_AXIS, SHARES, Figure, figure_of, rounds_axis, share_line
from reelrank.experiments.figures import Means
from reelrank.experiments.protocol import ROUNDS
from reelrank.records import Floats

COLOURS = {"single": "series-2", "combined": "series-1", "subspace": "series-4", "bayes": "series-3"}
NAMES = MODEL_NAMES | METHOD_NAMES
_RA = {**SHARES, "range": [0, 1.05]}
_JOINED = 60  # more rallies than this make a scribble, so they are drawn as dots
_DRAWN = 1000


def curves(truth: Floats, scores: Mapping[str, Floats], names: Sequence[str]) -> Figure:
    """The rallies go from the raters' best to their dullest, so that a good model falls with the line."""
    places = np.arange(len(truth))[:: -(-len(truth) // _DRAWN)]
    order = np.argsort(-truth, kind="stable")[places]

    def trace(values: Floats, **style: Any) -> go.Scatter:
        return go.Scatter(x=(places + 1).tolist(), y=values[order].round(3).tolist(), **style)

    few = len(order) <= _JOINED
    look = {"mode": "lines+markers" if few else "markers", "marker_size": 5, "line_width": 1.25}
    text = [names[row] for row in order]
    traces = [
        *(
            trace(own, name=NAMES[key], meta=COLOURS[key], hovertemplate="%{y:.2f}", **look)
            for key, own in scores.items()
        ),
        trace(truth, name="Raters", meta="text", mode="lines", text=text, hovertemplate="%{y:.2f}, %{text}"),
    ]
    x = {**ROUNDS_AXIS, "title": {"text": "Rallies, the raters' best first", "font_size": 13}}
    y = {**AXIS, "range": [0.05, 1.05], "tickformat": ".1f"}
    return figure_of(traces, hovermode="x unified", xaxis=x, yaxis=y)


def replayed_ra(by_method: Mapping[str, Sequence[Means]], ceiling: float | None) -> Figure:
    lines = _ra_lines(by_method, first=0)
    if ceiling is not None:
        level = {"x": list(range(ROUNDS + 1)), "y": [ceiling] * (ROUNDS + 1), "hovertemplate": "%{y:.0%}"}
        lines.append(go.Scatter(name="Raters", meta="muted", mode="lines", line_dash="4px,4px", **level))
    x = {**ROUNDS_AXIS, "title": {"text": "Rounds of feedback", "font_size": 13}, "dtick": 1}
    return figure_of(lines, hovermode="x unified", xaxis=x, yaxis=_RA)


def real_ra(by_method: Mapping[str, Sequence[Means]]) -> Figure:
    x = rounds_axis(max(map(len, by_method.values())))
    return figure_of(_ra_lines(by_method, first=1), hovermode="x unified", xaxis=x, yaxis=_RA)


def _ra_lines(by_method: Mapping[str, Sequence[Means]], first: int) -> list[go.Scatter]:
    lines = []
    for method, rounds in by_method.items():
        x, ras = range(first, first + len(rounds)), [each["ra"] for each in rounds]
        lines.append(share_line(x, ras, name=NAMES[method], meta=COLOURS[method]))
    return lines
