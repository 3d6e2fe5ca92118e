"""Surrounds the sample match with what a real recording holds: a knock-up, adverts, talk and a recap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from reelrank.errors import BadInput
from reelrank.records import Break, BreakKind, Span
from reelrank.sample.hitting import Pair
from reelrank.sample.palette import MAIN_MATCH, OTHER_MATCH
from reelrank.sample.score import Score
from reelrank.sample.script import Point, Shot, write_point
from reelrank.sample.troupe import Troupe

ADVERT_S = 8.0

_CUT_SHORT_S = 3.2
"""How long a reaction lasts before the adverts end it."""

_ADVERTS, _STUDIO_S, _MAIN_REPLAY_S = 3, 14.0, 8.0


@dataclass(frozen=True)
class Filler:
    """Shots in which no point is played."""

    shots: tuple[Shot, ...]
    calm_speech: tuple[Span, ...] = ()
    knock_up: Troupe | None = None


Part: TypeAlias = Point | Filler


def with_breaks(
    rng: np.random.Generator, points: Sequence[Point], warm_up_s: float
) -> tuple[list[Part], list[Break]]:
    """The points keep their play. One has its reaction cut short, and some their replay changed."""
    if len(points) < 2:
        raise BadInput("A match with breaks needs at least two rallies.")
    parts: list[Part] = []
    breaks: list[Break] = []

    def now_s() -> float:
        return parts[-1].shots[-1].end_s if parts else 0.0

    def interrupt(kind: BreakKind, *added: Part) -> None:
        breaks.append(Break(now_s(), added[-1].shots[-1].end_s, kind))
        parts.extend(added)

    replayed = [point for point in points if point.truth.replay]
    cheered = [point for point in points if point.truth.cheer_s and not point.truth.replay]
    before_recap = points[(len(points) - 1) * 2 // 3]
    before_adverts = max(
        cheered, key=lambda point: (point.serve_s < before_recap.serve_s, point.truth.cheer_gain)
    )
    if warm_up_s:
        interrupt("warm-up", _knock_up(rng, warm_up_s))
    for original in points:
        point = replace(original, shots=tuple(shot for shot in original.shots if shot.view != "title"))
        if original is before_adverts:
            point = _cut_short(point, _CUT_SHORT_S)
        elif original in replayed[::2]:
            point = _replayed_on_the_main_camera(point)
        parts.append(point.starting_at(now_s()))
        if original is before_adverts:
            interrupt("interlude", _adverts(rng, now_s()))
        if original is before_recap:
            interrupt("interlude", _studio(rng, now_s()))
            interrupt("recap", *_recap(rng, now_s()))
    return parts, breaks


def _cut_short(point: Point, after_s: float) -> Point:
    """The programme moves on this long after the ball is dead, with the crowd still cheering."""
    end_s = point.truth.span.end_s + after_s
    shots = [shot for shot in point.shots if shot.start_s < end_s - 0.5]
    shots[-1] = replace(shots[-1], end_s=end_s)
    truth = replace(point.truth, cheer_s=after_s, excited_s=min(point.truth.excited_s, after_s - 0.4))
    return replace(point, shots=tuple(shots), calm_speech=(), truth=truth)


def _replayed_on_the_main_camera(point: Point) -> Point:
    start_s = point.shots[-1].start_s
    replay = Span(start_s, start_s + _MAIN_REPLAY_S)
    return replace(
        point,
        shots=(*point.shots[:-1], Shot(replay.start_s, replay.end_s, "main_replay", "dissolve")),
        calm_speech=(replace(point.calm_speech[-1], end_s=replay.end_s),),
        truth=replace(point.truth, replay=replay),
    )


def _chat(rng: np.random.Generator, span: Span, longest_pause_s: float) -> tuple[Span, ...]:
    return tuple(
        Span(turn.start_s + rng.uniform(0.1, longest_pause_s), turn.end_s)
        for turn in span.split(6)
        if turn.length_s > longest_pause_s + 0.5
    )


def _knock_up(rng: np.random.Generator, length_s: float) -> Filler:
    pair = Pair.at_the_baselines(rng)
    pair.knock_up(length_s)
    shots = []
    for stretch in Span(0.0, length_s).split(30):
        cut_s = stretch.end_s - stretch.length_s * rng.uniform(0.08, 0.16)
        shots += [Shot(stretch.start_s, cut_s, "knock_up"), Shot(cut_s, stretch.end_s, "close_up")]
    return Filler(tuple(shots), _chat(rng, Span(0.0, length_s), 3), Troupe(pair, MAIN_MATCH.kits))


def _adverts(rng: np.random.Generator, start_s: float) -> Filler:
    shots = [
        Shot(shot.start_s, shot.end_s, "advert", "cut" if number else "dip")
        for advert in Span(start_s, start_s + _ADVERTS * ADVERT_S).split(ADVERT_S)
        for number, shot in enumerate(advert.split(rng.uniform(1.5, 4)))
    ]
    return Filler(tuple(shots))


def _studio(rng: np.random.Generator, start_s: float) -> Filler:
    shot = Shot(start_s, start_s + _STUDIO_S, "studio", "dissolve")
    return Filler((shot,), _chat(rng, shot, 0.5))


def _recap(rng: np.random.Generator, start_s: float) -> list[Point]:
    """Only the best points of the other match, each from just before its toss."""
    points = []
    for _ in range(rng.integers(3, 5)):
        games, calls = rng.integers(4, size=(2, 2)).tolist()
        point = write_point(rng, start_s, Score(tuple(games), tuple(calls)), rng.uniform(0.6, 1, 6))
        point = _cut_short(point, rng.uniform(2.2, 3.0))
        court = replace(point.shots[0], start_s=point.truth.span.start_s - 0.6)
        court = replace(court, entry="dissolve" if rng.random() < 0.6 else "cut")
        points.append(
            replace(point, shots=(court, *point.shots[1:]), fixture=OTHER_MATCH).starting_at(start_s)
        )
        start_s = points[-1].shots[-1].end_s
    return points
