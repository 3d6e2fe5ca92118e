"""The profiles' Plotly figures."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from plotly import graph_objects as go

from feedback.plotting import (
    AXIS,
    FEW_ROUNDS,
    ROUNDS_AXIS,
    SHARES,
    Figure,
    figure_of,
    rounds_axis,
    share_line,
    tick_step,
)
from feedback.profiles.portrait import Portrait
from reelrank.models.ranker import WEIGHED
from reelrank.taste.likings import Liking

_DASHES = ("solid", "9px,5px", "3px,3px", "9px,4px,3px,4px")
_VERDICT_COLOURS = {
    "Liked": "accent",
    "Maybe liked": "faint-like",
    "Unsure": "muted",
    "Maybe disliked": "faint-dislike",
    "Disliked": "bad",
}
_LABEL_PX, _LINE_PX, _GAP_PX = 21, 12, 7


def of_one(portrait: Portrait) -> dict[str, Figure]:
    rounds = portrait.history.rounds
    figures = {
        "weights": _weights_chart(tuple(portrait.weights.values()), tuple(portrait.percents.values())),
        "likings": _likings_chart(portrait.verdicts),
    }
    if rounds:
        path = tuple(tuple(each.weights.values()) for each in rounds if each.weights)
        figures["path"] = _path_chart(path, tuple(portrait.weights.values()))
        figures["ra"] = _ra_chart(tuple((each.satisfied, each.shown) for each in rounds))
    return figures


def of_several(portraits: Sequence[Portrait]) -> dict[str, Figure]:
    bars, dots, lines = [], [], []
    for index, each in enumerate(portraits):
        # Plotly reads tags in a name.
        own = {
            "name": escape(f"{each.profile.user}: {each.profile.name}", False),
            "meta": f"series-{index + 1}",
        }
        bars.append(
            _weight_bars(list(each.weights), list(each.weights.values()), list(each.percents.values()), **own)
        )
        dots.append(_intervals(dict(enumerate(each.likings)), index, len(portraits), **own))
        ras = [past.ra for past in each.history.rounds]
        lines.append(share_line(range(1, len(ras) + 1), ras, connectgaps=True, **own))
    most = max(len(each.history.rounds) for each in portraits)
    return {
        "weights": _bar_figure(bars, max(max(each.weights.values()) for each in portraits), bargroupgap=0.1),
        "likings": _interval_figure(dots, [each.likings for each in portraits], []),
        "ra": figure_of(
            lines, hovermode="x unified", xaxis=rounds_axis(most), yaxis={**SHARES, "range": [0, 1.05]}
        ),
    }


# Plotly takes milliseconds to check a figure, and a mark leaves most of them as they were.
@lru_cache(maxsize=64)
def _weights_chart(weights: tuple[float, ...], percents: tuple[int, ...]) -> Figure:
    bars = [
        _weight_bars([name], [weight], [percent], name=name, meta=name)
        for name, weight, percent in zip(WEIGHED, weights, percents, strict=False)
    ]
    return _bar_figure(bars, max(weights), barmode="overlay")


def _weight_bars(names: list[str], weights: list[float], percents: list[int], **trace: Any) -> go.Bar:
    x, text = [name.title() for name in names], [f"{percent}%" for percent in percents]
    return go.Bar(
        x=x, y=weights, text=text, textposition="outside", cliponaxis=False, hoverinfo="skip", **trace
    )


def _bar_figure(bars: list[go.Bar], highest: float, **layout: Any) -> Figure:
    shares = {**SHARES, "range": [0, max(0.5, highest) * 1.18]}
    return figure_of(bars, bargap=0.3, barcornerradius=6, xaxis=AXIS, yaxis=shares, **layout)


@lru_cache(maxsize=64)
def _path_chart(after_rounds: tuple[tuple[float, ...], ...], now: tuple[float, ...]) -> Figure:
    """The weights at the start, after each round, and now if marks or sliders have moved them since."""
    path, count = [(1 / len(now),) * len(now), *after_rounds], len(after_rounds)
    names = {0: "Start"}
    if not np.allclose(now, path[-1], atol=0.005):
        path.append(now)
        names[count + 1] = "Now"
    step = tick_step(count)
    ticks = sorted({*names, *range(step, count + 1 - (step // 2 if len(names) > 1 else 0), step)})
    lines = [
        # With gaps, so that lines that coincide all show.
        share_line(range(len(path)), weights, name=name.title(), meta=name, line={"dash": dash, "width": 2.5})
        for name, weights, dash in zip(WEIGHED, zip(*path, strict=True), _DASHES, strict=False)
    ]
    aliases = {str(at): name for at, name in names.items()}
    last = len(path) - 1
    rounds = {**ROUNDS_AXIS, "tickvals": ticks, "labelalias": aliases, "range": [-0.06 * last, 1.06 * last]}
    return figure_of(lines, hovermode="x unified", xaxis=rounds, yaxis=SHARES)


@lru_cache(maxsize=64)
def _ra_chart(counts: tuple[tuple[int, int], ...]) -> Figure:
    """From how many satisfied in each round, and how many were shown. A round with none shown has no RA."""
    bars = go.Bar(
        meta="accent",
        x=list(range(1, len(counts) + 1)),
        y=[satisfied / shown if shown else None for satisfied, shown in counts],
        hovertext=[f"{satisfied} of {shown}" for satisfied, shown in counts],
        hovertemplate="Round %{x}: %{hovertext}<extra></extra>",
        texttemplate="%{y:.0%}",
        textposition="outside" if len(counts) <= FEW_ROUNDS else "none",
        cliponaxis=False,
    )
    shares = {**SHARES, "range": [0, 1.12], "tickvals": [0, 0.25, 0.5, 0.75, 1]}
    return figure_of([bars], bargap=0.3, barcornerradius=4, xaxis=rounds_axis(len(counts)), yaxis=shares)


def _likings_chart(verdicts: dict[Liking, str]) -> Figure:
    likings = list(verdicts)
    start = go.Scatter(
        meta="muted",
        x=[each.usual for each in likings],
        y=[_height(row, 0, 1) for row in range(len(likings))],
        mode="markers",
        marker={"symbol": "circle-open", "size": 11, "line_width": 1.5},
        hoverinfo="skip",
    )
    dots = [
        _intervals(
            {row: each for row, each in enumerate(likings) if verdicts[each] == name}, name=name, meta=colour
        )
        for name, colour in _VERDICT_COLOURS.items()
    ]
    return _interval_figure([start, *dots], [likings], list(verdicts.values()))


def _height(row: int, line: float, lines: int) -> float:
    """In pixels from the top. Each row has its label, and under that a line for each profile."""
    return row * (_LABEL_PX + lines * _LINE_PX + _GAP_PX) + _LABEL_PX + (line + 0.5) * _LINE_PX


def _intervals(rows: dict[int, Liking], line: int = 0, lines: int = 1, **trace: Any) -> go.Scatter:
    above, below = (
        [each.high - each.mean for each in rows.values()],
        [each.mean - each.low for each in rows.values()],
    )
    return go.Scatter(
        x=[each.mean for each in rows.values()],
        y=[_height(row, line, lines) for row in rows],
        error_x={"array": above, "arrayminus": below, "width": 0, "thickness": 3},
        mode="markers",
        marker_size=11 if lines == 1 else 9,
        text=[
            f"{each.mean:+.1f}, probably from {each.low:+.1f} to {each.high:+.1f}" for each in rows.values()
        ],
        hoverinfo="text" if lines == 1 else "text+name",
        **trace,
    )


def _interval_figure(traces: list[go.Scatter], likings: list[list[Liking]], verdicts: list[str]) -> Figure:
    """Labels stand above their lines and not beside them, which leaves a phone room for both."""
    lines, rows = len(likings), len(likings[0])
    reach = 1.08 * max(2.0, *(max(-each.low, each.high) for own in likings for each in own))
    *tops, bottom = (_height(row, -0.5, lines) - _LABEL_PX for row in range(rows + 1))
    labels = [
        go.Scatter(
            meta=colour,
            x=[x] * len(texts),
            y=[top + _LABEL_PX * 0.55 for top in tops[: len(texts)]],
            text=texts,
            mode="text",
            textposition=side,
            hoverinfo="skip",
            cliponaxis=False,
        )
        for colour, x, side, texts in [
            ("text", -reach, "middle right", [each.label for each in likings[0]]),
            ("muted", reach, "middle left", verdicts),
        ]
    ]
    ticks = {"tickvals": [-reach * 0.7, 0, reach * 0.7], "ticktext": ["← Disliked", "Neutral", "Liked →"]}
    return figure_of(
        [*traces, *labels],
        height=bottom + 40,
        margin={"l": 0, "r": 0, "t": 28, "b": 0},
        hovermode="closest",
        xaxis={
            **AXIS,
            **ticks,
            "range": [-reach, reach],
            "showgrid": False,
            "zeroline": True,
            "side": "top",
        },
        yaxis={**AXIS, "range": [bottom, 0], "tickvals": tops, "showticklabels": False},
    )
