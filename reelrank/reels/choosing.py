"""Which stretches of one video or many make a reel, and in what order. It needs NumPy only."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from reelrank.errors import BadInput
from reelrank.moments import Signatures, signatures_of, top_moments
from reelrank.records import Analysis, Floats, Segment, Span
from reelrank.reels.fitting import best_set, fits

Order: TypeAlias = Literal["match", "countdown"]
ORDERS: tuple[Order, ...] = get_args(Order)

_SHORTEST_S = 0.1
_SHORTEST_MOMENT_S = 0.8
"""None is cut to less to make room for one more."""

_SPARE_MOMENTS, _MOST_MOMENTS = 100, 1500


@dataclass(frozen=True, eq=False)
class Material:
    """What a reel may be made of. Each array has a row per segment: video by video, in the order of play."""

    spans_s: Floats
    """(n, 2): the playback spans."""

    scores: Floats
    """From 0.1 to 1.0. A row whose score is not finite is left out, which is how to filter."""

    videos: NDArray[np.int_] | None = None
    """Any number that tells one video from the next."""

    replays_s: Floats | None = None
    """(n, 2): from the start of the row's first replay to the end of its last, or NaN. No clip shows that."""

    signatures: Signatures | None = None
    """Rows that have one are general video, and go by moments."""

    def __post_init__(self) -> None:
        rows = len(self.scores)
        columns = (self.videos, self.replays_s, self.signatures)
        if self.spans_s.shape != (rows, 2) or any(each is not None and len(each) != rows for each in columns):
            raise BadInput(f"Material with {rows} scores needs as many rows of everything else.")
        if not np.isfinite(self.spans_s).all():
            raise BadInput("Every span needs a start and an end.")
        if (np.diff(self.spans_s[:, 0]) < 0)[np.diff(self.video_of) == 0].any():
            raise BadInput("A video's spans must come in the order of play.")

    @classmethod
    def of(cls, analyses: Sequence[Analysis], scores: Sequence[Floats]) -> Self:
        """From a score for each segment of each analysis. The videos are numbered from 0."""
        segments = [segment for analysis in analyses for segment in analysis.segments]
        return cls(
            np.array([[each.playback.start_s, each.playback.end_s] for each in segments]).reshape(-1, 2),
            np.concatenate([np.empty(0), *scores]),
            np.repeat(np.arange(len(analyses)), [len(analysis.segments) for analysis in analyses]),
            np.array([_replayed_s(each) for each in segments]).reshape(-1, 2),
            signatures_of(each.signature for each in segments),
        )

    @property
    def video_of(self) -> NDArray[np.int_]:
        return np.zeros(len(self.scores), int) if self.videos is None else self.videos

    @property
    def general(self) -> NDArray[np.bool_]:
        return np.zeros(len(self.scores), bool) if self.signatures is None else self.signatures[:, 0] > 0


class Pick(NamedTuple):
    row: int
    """Of the material. For several rows in one clip, it is the best of them."""

    video: int
    span: Span
    score: float


def check(length_s: float | None, order: str) -> None:
    if length_s is not None and not 0 < length_s < math.inf:
        raise BadInput(f"A reel's length must be more than 0 seconds, not {length_s:g}.")
    if order not in ORDERS:
        raise BadInput(f"The order must be one of {', '.join(ORDERS)}, not {order!r}.")


def choose(material: Material, length_s: float | None, order: Order = "match") -> list[Pick]:
    """The best reel of about this length, or with None all of the play. No two picks overlap."""
    check(length_s, order)
    spans_s, scores = _usable(material)
    if length_s is None:
        rows, spans_s = _stretches(material, spans_s, scores)
    else:
        moments = min(_SPARE_MOMENTS + int(length_s / 2), _MOST_MOMENTS)
        rows, spans_s = _fitted(material, *_candidates(material, spans_s, scores, moments), length_s)
    picks = _picks(material, rows, spans_s)
    return picks if order == "match" else sorted(picks, key=lambda pick: pick.score)


def next_best(material: Material, held: NDArray[np.bool_], count: int) -> list[Pick]:
    """What to offer a reel that shows the `held` rows, best first. No moment looks like one that it has."""
    spans_s, scores = _usable(material)
    seen = None if material.signatures is None else material.signatures[held & material.general]
    rows, spans_s = _candidates(material, spans_s, np.where(held, -np.inf, scores), count, seen)
    best = np.argsort(-scores[rows], kind="stable")[:count]
    return _picks(material, rows[best], spans_s[best])


def _usable(material: Material) -> tuple[Floats, Floats]:
    """The spans and the scores. A row that cannot be shown has minus infinity."""
    spans_s = _apart(material)
    usable = np.isfinite(material.scores) & (spans_s[:, 1] - spans_s[:, 0] >= _SHORTEST_S)
    return spans_s, np.where(usable, material.scores, -np.inf)


def _picks(material: Material, rows: NDArray[np.int_], spans_s: Floats) -> list[Pick]:
    columns = rows, material.video_of[rows], spans_s, material.scores[rows]
    return [
        Pick(row, video, Span(*span_s), score)
        for row, video, span_s, score in zip(*(each.tolist() for each in columns), strict=True)
    ]


def _replayed_s(segment: Segment) -> tuple[float, float]:
    replays = segment.replays
    return (replays[0].start_s, replays[-1].end_s) if replays else (math.nan, math.nan)


def _apart(material: Material) -> Floats:
    """The spans less any replay. Where a reaction runs into the next lead-in, they meet halfway."""
    spans_s = material.spans_s.astype(float)
    if material.replays_s is not None:
        spans_s[:, 1] = np.fmin(spans_s[:, 1], material.replays_s[:, 0])
        # A broadcast often cuts from a replay straight to the next serve.
        earlier_s = np.where(np.diff(material.video_of) == 0, material.replays_s[:-1, 1], np.nan)
        spans_s[1:, 0] = np.fmax(spans_s[1:, 0], earlier_s)
    rows = np.flatnonzero(np.isfinite(material.scores) & (spans_s[:, 1] > spans_s[:, 0]))
    while True:
        before, after = rows[:-1], rows[1:]
        shared = material.video_of[before] == material.video_of[after]
        shared &= spans_s[before, 1] > spans_s[after, 0]
        # A span that lies within the one before it shows nothing new.
        if not (inside := shared & (spans_s[after, 1] <= spans_s[before, 1])).any():
            break
        spans_s[after[inside], 1] = spans_s[after[inside], 0]
        rows = np.delete(rows, np.flatnonzero(inside) + 1)
    before, after = before[shared], after[shared]
    spans_s[before, 1] = spans_s[after, 0] = (spans_s[before, 1] + spans_s[after, 0]) / 2
    return spans_s


def _joins(material: Material) -> NDArray[np.bool_]:
    """Which rows may merge with the row before."""
    joins = material.general
    joins[1:] &= np.diff(material.video_of) == 0
    return joins


def _candidates(
    material: Material, spans_s: Floats, scores: Floats, count: int, seen: Signatures | None = None
) -> tuple[NDArray[np.int_], Floats]:
    """Every rally, and the `count` best moments that do not look alike, in the order of play."""
    offered, spans_s = np.isfinite(scores) & ~material.general, spans_s.copy()
    if material.signatures is not None:
        pieces = np.where(material.general, scores, -np.inf)
        for moment in top_moments(spans_s, pieces, material.signatures, count, _joins(material), seen=seen):
            offered[moment.best], spans_s[moment.best] = True, (moment.start_s, moment.end_s)
    return np.flatnonzero(offered), spans_s[offered]


def _fitted(
    material: Material, rows: NDArray[np.int_], spans_s: Floats, length_s: float
) -> tuple[NDArray[np.int_], Floats]:
    """The best set. Where none fits, moments are shortened: unlike rallies, they have no fixed edges."""
    lengths_s, scores, general = spans_s[:, 1] - spans_s[:, 0], material.scores[rows], material.general[rows]
    chosen = np.isin(np.arange(len(rows)), best_set(lengths_s, scores, length_s))
    if fits(lengths_s[chosen].sum(), length_s):
        return rows[chosen], spans_s[chosen]
    more = chosen.copy()
    if lengths_s[chosen].sum() < length_s and (spare := np.flatnonzero(general & ~chosen)).size:
        more[spare[scores[spare].argmax()]] = True
    if (moments := more & general).any():
        kept = (length_s - lengths_s[more & ~general].sum()) / lengths_s[moments].sum()
        if kept < 1 and (kept * lengths_s[moments].min() >= _SHORTEST_MOMENT_S or more.sum() == 1):
            middles_s = material.spans_s[rows[moments]].mean(axis=1, keepdims=True)
            middles_s = middles_s.clip(spans_s[moments, :1], spans_s[moments, 1:])
            chosen, spans_s[moments] = more, middles_s + kept * (spans_s[moments] - middles_s)
    return rows[chosen], spans_s[chosen]


def _stretches(material: Material, spans_s: Floats, scores: Floats) -> tuple[NDArray[np.int_], Floats]:
    """Every rally, and general video in stretches with no cut between pieces that touch."""
    rows = np.flatnonzero(np.isfinite(scores))
    goes_on = _joins(material)[rows[1:]] & (np.diff(rows) == 1)
    goes_on &= spans_s[rows[1:], 0] - spans_s[rows[:-1], 1] < _SHORTEST_S
    groups = np.split(rows, np.flatnonzero(~goes_on) + 1) if len(rows) else []
    best = np.array([group[scores[group].argmax()] for group in groups], int)
    return best, np.array([[spans_s[group[0], 0], spans_s[group[-1], 1]] for group in groups]).reshape(-1, 2)
