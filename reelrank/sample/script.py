"""Decides what happens in the sample match, and when the director cuts."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from reelrank.records import Floats, Span
from reelrank.sample.palette import MAIN_MATCH, Fixture
from reelrank.sample.rally import TOSS_S, Rally, play_rally
from reelrank.sample.score import Score
from reelrank.sample.truth import RallyTruth
from reelrank.sample.voice import CALM_PITCH_HZ
from reelrank.spans import AnySpan

REPLAY_SPEED = 0.5

_TITLE_S, _LINGER_S, _CROWD_S, _REPLAY_S = 3.2, 1.2, 2.0, 4.4
_RALLIES_PER_REPLAY = 12


@dataclass(frozen=True)
class Shot(Span):
    view: Literal[
        "title", "court", "close_up", "crowd", "replay", "main_replay", "knock_up", "advert", "studio"
    ]
    entry: Literal["cut", "dissolve", "dip"] = "cut"
    """A dip goes through black."""


@dataclass(frozen=True)
class Point:
    rally: Rally
    serve_s: float
    score: Score
    winner: int
    shots: tuple[Shot, ...]
    calm_speech: tuple[Span, ...]
    truth: RallyTruth
    fixture: Fixture = MAIN_MATCH

    def starting_at(self, start_s: float) -> Self:
        """Moved in time, so that its first shot begins then."""
        origin_s, truth = self.shots[0].start_s, self.truth

        def moved_s(time_s: float) -> float:
            return start_s + (time_s - origin_s)

        def moved(span: AnySpan) -> AnySpan:
            return replace(span, start_s=moved_s(span.start_s), end_s=moved_s(span.end_s))

        return replace(
            self,
            serve_s=moved_s(self.serve_s),
            shots=tuple(map(moved, self.shots)),
            calm_speech=tuple(moved(remark) for remark in self.calm_speech if remark.start_s >= origin_s),
            truth=replace(
                truth,
                span=moved(truth.span),
                strokes_s=tuple(map(moved_s, truth.strokes_s)),
                replay=truth.replay and moved(truth.replay),
            ),
        )


def write_script(rng: np.random.Generator, rallies: int) -> list[Point]:
    traits = _traits(rng, rallies)
    replayed = np.argsort(-traits.sum(axis=1))[: -(-rallies // _RALLIES_PER_REPLAY)]
    points: list[Point] = []
    score, start_s = Score(), 0.0
    for index, row in enumerate(traits):
        points.append(write_point(rng, start_s, score, row, replay=index in replayed))
        score, start_s = score.after_point_for(points[-1].winner), points[-1].shots[-1].end_s
    return points


def _traits(rng: np.random.Generator, rallies: int) -> Floats:
    """Per rally, from 0 to 1: length, movement, loudness and length of cheer, pitch and length of praise.

    A shared quality ties them loosely, and the two of one subspace are tied more closely. Ranks spread
    each trait over its whole range, however few the rallies.
    """
    quality = rng.normal(size=(rallies, 1))
    quality[np.argsort(-quality[:, 0])[: max(rallies // 8, 1)]] += 4
    subspaces = rng.normal(size=(rallies, 3))[:, [2, 0, 1, 2, 1, 2]]
    raw = 0.3 * quality + 0.8 * subspaces + 0.55 * rng.normal(size=(rallies, 6))
    return np.asarray((raw.argsort(axis=0).argsort(axis=0) + 0.5) / rallies, np.float64)


def write_point(
    rng: np.random.Generator, start_s: float, score: Score, traits: Floats, *, replay: bool = False
) -> Point:
    """`traits` are a row of `_traits`. The point that starts at 0 opens with the title."""
    length, movement, loudness, cheering, pitch, praise = map(float, traits)
    strokes = round(2.3 + 3.5 * length + 10 * length**4)
    rally = play_rally(
        rng, strokes, movement, -1 if score.server == score.near_player else 1, score.from_right
    )
    cheer_s = 0.0 if loudness < 0.13 else 1.5 + 4.0 * cheering**1.5
    excited_s = 0.0 if pitch < 0.35 else 1.0 + 2.6 * praise**1.5

    shots = [] if start_s else [Shot(0.0, _TITLE_S, "title")]
    calm_speech = [] if start_s else [Span(0.3, _TITLE_S + 0.6)]
    start_s = start_s or _TITLE_S
    serve_s = start_s + rng.uniform(2.0, 2.6)
    dead_s = serve_s + rally.dead_s
    shots.append(Shot(start_s, dead_s + _LINGER_S, "court"))
    if cheer_s > 3:
        shots.append(Shot(shots[-1].end_s, shots[-1].end_s + _CROWD_S, "crowd"))
    close_up_end_s = max(shots[-1].end_s + rng.uniform(2.2, 2.8), dead_s + cheer_s + 0.4)
    shots.append(Shot(shots[-1].end_s, close_up_end_s, "close_up"))
    if replay:
        shots.append(Shot(close_up_end_s, close_up_end_s + _REPLAY_S, "replay"))
    calm_speech.append(Span(dead_s + max(excited_s + 0.8, 0.6 * cheer_s, 1.0), shots[-1].end_s + 0.9))

    truth = RallyTruth(
        span=Span(serve_s - TOSS_S, dead_s),
        strokes_s=tuple(serve_s + hit.time_s for hit in rally.strokes),
        direction_changes=sum(
            route.direction_changes(rally.dead_s) for route in (rally.server, rally.receiver)
        ),
        cheer_s=cheer_s,
        cheer_gain=0.15 + 0.85 * loudness**1.5 if cheer_s else 0.0,
        excited_s=excited_s,
        excited_pitch_hz=CALM_PITCH_HZ * (1.15 + 1.05 * pitch if excited_s else 1.0),
        replay=Span(shots[-1].start_s, shots[-1].end_s) if replay else None,
    )
    winner = score.server if strokes % 2 else 1 - score.server
    return Point(rally, serve_s, score, winner, tuple(shots), tuple(calm_speech), truth)
