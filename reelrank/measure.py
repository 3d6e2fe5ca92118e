"""Measures what was found in a video, and sets its breaks apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reelrank.features.audio import Reaction, Soundscape, reactions
from reelrank.features.strokes import find_strokes
from reelrank.features.swings import swing_rate
from reelrank.features.visual import ammv, dsr
from reelrank.records import FEATURES, Analysis, Break, Observations, Segment, Span
from reelrank.segments.outline import Outline
from reelrank.segments.play import Play
from reelrank.segments.playback import playback, room_around
from reelrank.segments.replays import attach
from reelrank.segments.survey import Survey
from reelrank.spans import within


def measure(
    duration_s: float, seen: Survey, found: Outline, soundscape: Soundscape, thumbnails: Sequence[bytes]
) -> Analysis:
    """`thumbnails` has one for each play, or if there is none, one for the whole video."""
    plays, hits_s = found.plays, soundscape.hits.clear_s
    answers = reactions(soundscape, plays, duration_s, seen.mode, found.breaks)
    rooms = room_around(plays, found.breaks, duration_s)
    replays = attach(found.replays, plays, [room.end_s for room in rooms])
    segments = [
        Segment(play.start_s, play.end_s, playback(play, room, answer.end_s, hits_s), replayed, thumbnail)
        for play, room, answer, replayed, thumbnail in zip(
            plays, rooms, answers, replays, thumbnails, strict=False
        )
    ]
    if seen.mode != "general":
        noisy = (*soundscape.cheers, *soundscape.phrases)
        strokes = find_strokes([(play, play.tracks) for play in plays], soundscape.hits, noisy, duration_s)
        segments = [
            replace(segment, strokes_s=strokes_s, swing_rate=swing_rate(play.tracks, play))
            for segment, play, strokes_s in zip(segments, plays, strokes, strict=True)
        ]
    features = np.array(list(map(_features, plays, answers))).reshape(-1, len(FEATURES))
    starts_s = np.array([play.start_s for play in plays])

    def filled(empty: Break) -> Break:
        rows = np.flatnonzero(within(starts_s, [empty]))
        return replace(empty, segments=tuple(segments[row] for row in rows), features=features[rows])

    counted = np.flatnonzero(~within(starts_s, found.breaks)).tolist()
    poster = thumbnails[max(counted, key=lambda row: plays[row].length_s, default=0)]
    observations = Observations(
        tuple(seen.framing.in_whole_picture(track) for shot in seen.shots for track in shot.tracks),
        soundscape.cheers,
        tuple(Span(phrase.start_s, phrase.end_s) for phrase in soundscape.phrases),
        answers.excited,
        tuple(hits_s.tolist()),
    )
    rallies, breaks = tuple(segments[row] for row in counted), tuple(map(filled, found.breaks))
    return Analysis(duration_s, seen.mode, rallies, features[counted], poster, breaks, observations)


def _features(play: Play, reaction: Reaction) -> list[float]:
    measured = {"ammv": ammv(play.shot.steps, play), "dsr": dsr(play.tracks, play), "hd": play.length_s}
    return [measured[name] if name in measured else getattr(reaction, name) for name in FEATURES]
