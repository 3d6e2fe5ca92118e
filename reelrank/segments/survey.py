"""What the picture tells before any rally is known: its shots, its court and its mode."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reelrank.crew import Crew
from reelrank.media.source import Source
from reelrank.records import Mode, Span
from reelrank.segments import looks
from reelrank.segments.court_view import court_shots
from reelrank.segments.glances import GLANCE
from reelrank.segments.modes import detect_mode
from reelrank.segments.picture import Framing
from reelrank.segments.pieces import end_to_end
from reelrank.segments.shots import Shot, split_at_cuts
from reelrank.segments.subjects import Recogniser
from reelrank.spans import within


@dataclass(frozen=True, eq=False)
class Survey:
    mode: Mode
    framing: Framing
    shots: list[Shot]
    """Those that segments come from: the court's, or in `general` mode all."""

    glances: NDArray[np.void]
    """From all over the video, in order."""

    asides: Sequence[Shot] = ()
    """Shots away from the court, where spans were given that may lie there."""


def will_skim(source: Source, mode: Mode | None) -> bool:
    return mode in (None, "broadcast") and looks.can_skim(source)


def survey(
    source: Source, mode: Mode | None, crew: Crew, looked: Callable[[], object], spans: Sequence[Span] = ()
) -> Survey:
    """`looked` is called once the picture is decoded, before any network is loaded.

    `spans` are watched whatever they show. They change neither the mode nor the court.
    """
    duration_s, framing = source.duration_s, Framing.of(source)
    skimmed = looks.first_look(source, framing, crew) if will_skim(source, mode) else np.empty(0, GLANCE)
    steps, watched = looks.second_look(source, framing, looks.stretches(skimmed, duration_s), crew)
    looked()
    shots = court = split_at_cuts(steps, watched, duration_s)
    subject = Recogniser(source, framing, crew).subject

    # Whoever says that the camera is fixed vouches that it points at a court.
    if mode in (None, "broadcast"):
        court = court_shots(shots, duration_s, subject)
    mode = mode or detect_mode(shots, court, duration_s, subject)
    if mode == "general":
        if len(skimmed) and (rest := looks.unwatched(steps, duration_s)):
            steps, watched = looks.joined([(steps, watched), looks.second_look(source, framing, rest, crew)])
            shots = split_at_cuts(steps, watched, duration_s)
        court = end_to_end(shots, steps, watched, source.keyframe_times_s, duration_s)
    glances = np.r_[skimmed, watched]
    asides: list[Shot] = []
    if spans and mode != "general":
        if rest := looks.parts_in(looks.unwatched(steps, duration_s), spans):
            steps, watched = looks.joined([(steps, watched), looks.second_look(source, framing, rest, crew)])
        asides = split_at_cuts(steps[~within(steps["time_s"], court)], watched, duration_s)
    return Survey(mode, framing, court, glances[np.argsort(glances["time_s"], kind="stable")], asides)
