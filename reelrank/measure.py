"""Measures what was found in a video, and sets its breaks apart."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reelrank.features.audio import Reaction, Soundscape, reactions
from reelrank.features.general import general_features
from reelrank.features.sides import Side, find_sides
from reelrank.features.strokes import find_strokes
from reelrank.features.swings import swing_rate
from reelrank.features.visual import ammv, dsr
from reelrank.records import FEATURES, Analysis, Break, Floats, Mode, Observations, Segment, Span
from reelrank.segments.outline import Outline
from reelrank.segments.playback import playback, room_around
from reelrank.segments.replays import attach
from reelrank.segments.signatures import signature
from reelrank.segments.survey import Survey
from reelrank.segments.takes import Take
from reelrank.spans import within


def measure(
    duration_s: float, seen: Survey, found: Outline, soundscape: Soundscape, thumbnails: Sequence[bytes]
) -> Analysis:
    """`thumbnails` has one for each play, or if there is none, one for the whole video."""
    plays = found.plays
    heard = reactions(soundscape, plays, duration_s, seen.mode, found.breaks)
    rooms = room_around(plays, found.breaks, duration_s)
    segments, features = measure_plays(duration_s, seen, found, soundscape, thumbnails, heard.each, rooms)
    starts_s = np.array([play.start_s for play in plays])

    def filled(empty: Break) -> Break:
        rows = np.flatnonzero(within(starts_s, [empty]))
        return replace(empty, segments=tuple(segments[row] for row in rows), features=features[rows])

    counted = np.flatnonzero(~within(starts_s, found.breaks)).tolist()
    poster = thumbnails[max(counted, key=lambda row: plays[row].length_s, default=0)]
    shots = dict.fromkeys([*seen.shots, *(shot for play in plays for shot in play.shots)])
    observations = Observations(
        tuple(seen.framing.in_whole_picture(track) for shot in shots for track in shot.tracks),
        soundscape.cheers,
        tuple(Span(phrase.start_s, phrase.end_s) for phrase in soundscape.phrases),
        tuple(heard.excited),
        tuple(soundscape.hits.clear_s.tolist()),
        tuple(Span(shot.start_s, shot.end_s) for shot in seen.shots),
        tuple(Span(each.start_s, each.end_s) for each in found.replays),
        soundscape.stacked(),
    )
    rallies, breaks = tuple(segments[row] for row in counted), tuple(map(filled, found.breaks))
    return Analysis(duration_s, seen.mode, rallies, features[counted], poster, breaks, observations)


def measure_plays(
    duration_s: float,
    seen: Survey,
    found: Outline,
    soundscape: Soundscape,
    thumbnails: Sequence[bytes],
    heard: Sequence[Reaction],
    rooms: Sequence[Span],
    lowest_hz: float = math.inf,
    tempo_s: float | None = None,
) -> tuple[list[Segment], Floats]:
    """A segment and a row of features for each play.

    Where the plays are not all of a video's, `lowest_hz` and `tempo_s` speak for the others.
    """
    plays, hits_s = found.plays, soundscape.hits.clear_s
    replays = attach(found.replays, plays, [room.end_s for room in rooms])
    sides = [find_sides(play.tracks, play) for play in plays]
    strokes_s, swing_rates = _racquet_work(
        seen.mode, list(zip(plays, sides, strict=True)), soundscape, duration_s, tempo_s
    )
    segments = [
        Segment(
            play.start_s,
            play.end_s,
            playback(play, rooms[row], heard[row].end_s, hits_s, replays[row - 1] if row else ()),
            replays[row],
            thumbnails[row],
            strokes_s[row],
            swing_rates[row],
            signature(play, seen.framing.aspect) if seen.mode == "general" else b"",
        )
        for row, play in enumerate(plays)
    ]
    if seen.mode == "general":
        return segments, general_features(plays, heard, soundscape, lowest_hz)
    return segments, np.array(list(map(_features, plays, sides, heard))).reshape(-1, len(FEATURES))


def _racquet_work(
    mode: Mode,
    played: Sequence[tuple[Span, Sequence[Side]]],
    soundscape: Soundscape,
    duration_s: float,
    tempo_s: float | None,
) -> tuple[list[tuple[float, ...]], list[float]]:
    """The strokes and the swing rate of each rally. Footage in `general` mode has neither."""
    if mode == "general":
        return [()] * len(played), [math.nan] * len(played)
    noisy = (*soundscape.cheers, *soundscape.phrases)
    strokes_s = find_strokes(played, soundscape.hits, noisy, duration_s, tempo_s)
    return strokes_s, [swing_rate(sides, span) for span, sides in played]


def _features(play: Take, sides: Sequence[Side], reaction: Reaction) -> list[float]:
    measured = {"ammv": ammv(play.steps, play), "dsr": dsr(sides, play), "hd": play.length_s}
    return [measured[name] if name in measured else getattr(reaction, name) for name in FEATURES]
