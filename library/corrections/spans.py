"""A video's rallies, from those that were detected and the corrections that stand. Nothing else enters."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeAlias

from reelrank.given_spans import SHORTEST_S

Times: TypeAlias = tuple[float, float]

_OWN_RALLY_S = 8.0
"""A new analysis may join two rallies. So much outside a correction is more than an edge that has moved."""


class Correction(Protocol):
    """From `start_s` to `end_s`, the rallies are `spans_s`."""

    @property
    def start_s(self) -> float: ...
    @property
    def end_s(self) -> float: ...
    @property
    def spans_s(self) -> Sequence[Sequence[float]]: ...


def corrected(detected: Iterable[Times], corrections: Iterable[Correction], duration_s: float) -> list[Times]:
    """In order and apart."""
    spans = list(detected)
    for each in corrections:
        drawn = [(start_s, min(end_s, round(duration_s, 3))) for start_s, end_s in each.spans_s]
        rest = [piece for span in spans for piece in _outside(span, each.start_s, each.end_s)]
        spans = [*rest, *filter(_is_measurable, drawn)]
    return sorted(spans)


def _outside(span: Times, start_s: float, end_s: float) -> list[Times]:
    """A neighbour that reaches in gives way. Of the corrected rally itself, no shred stays."""
    if span[1] <= start_s or end_s <= span[0]:
        return [span]
    enough_s = min((span[1] - span[0]) / 2, _OWN_RALLY_S)
    pieces = (span[0], start_s), (end_s, span[1])
    return [piece for piece in pieces if piece[1] - piece[0] > enough_s and _is_measurable(piece)]


def _is_measurable(span: Times) -> bool:
    return round(span[1] - span[0], 3) >= SHORTEST_S
