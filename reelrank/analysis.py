"""From a video file to its segments and their features."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from reelrank.crew import Crew
from reelrank.errors import BadInput
from reelrank.features.audio import Reaction, Soundscape, listen, reactions
from reelrank.features.strokes import find_strokes
from reelrank.features.swings import swing_rate
from reelrank.features.visual import ammv, dsr
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, Samples, sound_blocks
from reelrank.media.source import Source
from reelrank.records import FEATURES, Analysis, Mode, Observations, Progress, Segment, Span
from reelrank.segments import looks
from reelrank.segments.court_view import court_shots
from reelrank.segments.glances import GLANCE
from reelrank.segments.modes import detect_mode, even_pieces
from reelrank.segments.picture import Framing
from reelrank.segments.play import end_at_cheer, find_play
from reelrank.segments.playback import playbacks
from reelrank.segments.replays import find_replays
from reelrank.segments.shots import Shot, split_at_cuts
from reelrank.segments.thumbnails import THUMBNAILS, choose_thumbnails

_READING = "Reading the file"
_LISTENING = "Listening to the crowd"


def analyse(
    path: str | os.PathLike[str], *, mode: Mode | None = None, progress: Progress | None = None
) -> Analysis:
    """Find the rallies of a video and measure their seven features.

    `mode` overrides the detected mode. `progress` is called from the calling thread only, and an error
    that it raises stops the analysis. Raises `UnusableVideo` for a file that cannot be analysed.
    """
    if mode not in (None, *get_args(Mode)):
        raise BadInput(f"The mode must be one of {', '.join(get_args(Mode))}, not {mode!r}.")
    if progress:
        progress(_READING, 0.0)
    source = probe(Path(path))
    duration_s = source.duration_s
    skim = mode in (None, "broadcast") and looks.can_skim(source)

    with Crew(_costs_ms(source, skim), progress) as crew:
        hearing = crew.start(lambda: _listen(source, crew))
        framing = Framing.of(source)
        skimmed = looks.first_look(source, framing, crew) if skim else np.empty(0, GLANCE)
        steps, watched = looks.second_look(source, framing, looks.stretches(skimmed, duration_s), crew)
        shots = split_at_cuts(steps, watched, duration_s)

        # Whoever says that the camera is fixed vouches that it points at a court.
        court = shots if mode in ("fixed", "general") else court_shots(shots, duration_s)
        mode = mode or detect_mode(shots, duration_s)
        spans = even_pieces(shots) if mode == "general" else find_play(court, mode)
        thumbnails = choose_thumbnails(source, spans or [Span(0.0, duration_s)], crew)
        (soundscape,) = crew.finish(_LISTENING, [hearing])

    if mode != "general":
        spans = [end_at_cheer(span, soundscape.cheers) for span in spans]
    answers = reactions(soundscape, spans, duration_s, mode)
    shown = playbacks(spans, [answer.end_s for answer in answers], duration_s)
    glances = np.sort(np.r_[skimmed, watched], order="time_s")
    replays = find_replays(spans, glances, court) if mode == "broadcast" else [()] * len(spans)
    segments = tuple(
        Segment(span.start_s, span.end_s, shown[index], replays[index], thumbnails[index])
        for index, span in enumerate(spans)
    )
    if mode != "general":
        segments = _with_strokes(segments, court, soundscape, duration_s)
    rows = [_features(span, court, answer) for span, answer in zip(spans, answers, strict=True)]
    poster = max(segments, key=lambda segment: segment.length_s).thumbnail if segments else thumbnails[0]
    tracks = tuple(framing.in_whole_picture(track) for shot in court for track in shot.tracks)
    hits_s = tuple(soundscape.hits.clear_s.tolist())
    seen = Observations(tracks, soundscape.cheers, soundscape.phrases, hits_s=hits_s)
    return Analysis(duration_s, mode, segments, np.array(rows).reshape(-1, len(FEATURES)), poster, (), seen)


def _costs_ms(source: Source, skim: bool) -> dict[str, float]:
    """Typical processor time for a second of this video. Only the proportions matter."""
    size = source.width * source.height / (1280 * 720)
    speed = len(source.timeline.frame_times_s) / source.duration_s / 25
    return {
        _LISTENING: (7 + 2500 / source.duration_s) * source.has_sound,
        looks.FIRST_LOOK: (1.5 + 5 * size) * skim,
        looks.SECOND_LOOK: (12 + 40 * size * speed) * (0.4 if skim else 1),
        THUMBNAILS: 0.1 + 0.4 * size,
    }


def _listen(source: Source, crew: Crew) -> Soundscape:
    def blocks() -> Iterator[Samples]:
        for block in sound_blocks(source):
            yield block
            crew.advance(_LISTENING, len(block) / RATE_HZ / source.duration_s)

    return listen(blocks())


def _shot_of(span: Span, shots: Sequence[Shot]) -> Shot:
    return next(shot for shot in shots if shot.end_s >= span.end_s)


def _with_strokes(
    segments: Sequence[Segment], shots: Sequence[Shot], soundscape: Soundscape, duration_s: float
) -> tuple[Segment, ...]:
    played = [(segment, _shot_of(segment, shots).tracks) for segment in segments]
    strokes = find_strokes(played, soundscape.hits, (*soundscape.cheers, *soundscape.phrases), duration_s)
    return tuple(
        replace(segment, strokes_s=strokes_s, swing_rate=swing_rate(tracks, segment))
        for (segment, tracks), strokes_s in zip(played, strokes, strict=True)
    )


def _features(span: Span, shots: Sequence[Shot], reaction: Reaction) -> list[float]:
    shot = _shot_of(span, shots)
    measured = {"ammv": ammv(shot.steps, span), "dsr": dsr(shot.tracks, span), "hd": span.length_s}
    return [measured[name] if name in measured else getattr(reaction, name) for name in FEATURES]
