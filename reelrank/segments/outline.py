"""What a video holds, in spans of time: its segments, their replays, and the breaks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reelrank.features.soundscape import Soundscape
from reelrank.records import Break, Span
from reelrank.segments.breaks import find_breaks
from reelrank.segments.pieces import even_pieces
from reelrank.segments.play import find_play
from reelrank.segments.replays import main_camera_replays, replay_spans
from reelrank.segments.scoreboard import learn_scoreboard
from reelrank.segments.survey import Survey
from reelrank.segments.takes import Take, take_of
from reelrank.spans import overlapping


@dataclass(frozen=True)
class Outline:
    plays: list[Take]
    """Those within breaks too."""

    replays: Sequence[Span]
    breaks: list[Break]


def outline(seen: Survey, soundscape: Soundscape, spans: Sequence[Span] = ()) -> Outline:
    """`spans` take the place of the segments that are found. Replays and breaks are still looked for."""
    found = _detected(seen, soundscape)
    if not spans:
        return found
    breaks = [rest for each in found.breaks if (rest := _clear_of(each, spans))]
    return Outline([take_of(span, seen) for span in spans], found.replays, breaks)


def _clear_of(pause: Break, spans: Sequence[Span]) -> Break | None:
    """A break gives way to a span at its edge. One that holds a span was no break."""
    for span in overlapping(spans, pause):
        middle_s = (span.start_s + span.end_s) / 2
        if middle_s < pause.start_s:
            pause = replace(pause, start_s=span.end_s)
        elif middle_s > pause.end_s:
            pause = replace(pause, end_s=span.start_s)
        else:
            return None
    return pause if pause.length_s > 0 else None


def _detected(seen: Survey, soundscape: Soundscape) -> Outline:
    if seen.mode == "general":
        return Outline([take_of(piece, seen) for piece in even_pieces(seen.shots)], [], [])
    plays = find_play(seen.shots, seen.mode, soundscape)
    scoreboard = learn_scoreboard(seen.glances, plays)
    repeated = main_camera_replays(plays, seen.shots, scoreboard)
    plays = [play for play in plays if play.shot not in repeated]
    # All that a fixed camera shows besides its court is whoever walks past it.
    directed = seen.mode == "broadcast"
    replays = replay_spans(seen.glances, seen.shots, repeated, scoreboard) if directed else repeated
    takes = [Take(play.start_s, play.end_s, [play.shot]) for play in plays]
    return Outline(takes, replays, find_breaks(plays, seen.glances, scoreboard, soundscape.cheers))
