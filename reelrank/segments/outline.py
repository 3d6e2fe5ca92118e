"""What a video holds, in spans of time: its segments, their replays, and the breaks."""

from collections.abc import Sequence
from dataclasses import dataclass

from reelrank.features.soundscape import Soundscape
from reelrank.records import Break, Span
from reelrank.segments.breaks import find_breaks
from reelrank.segments.modes import even_pieces
from reelrank.segments.play import Play, find_play
from reelrank.segments.replays import main_camera_replays, replay_spans
from reelrank.segments.scoreboard import learn_scoreboard
from reelrank.segments.survey import Survey


@dataclass(frozen=True)
class Outline:
    plays: list[Play]
    """Those within breaks too."""

    replays: Sequence[Span]
    breaks: list[Break]


def outline(seen: Survey, soundscape: Soundscape) -> Outline:
    if seen.mode == "general":
        return Outline(even_pieces(seen.shots), [], [])
    plays = find_play(seen.shots, seen.mode, soundscape)
    scoreboard = learn_scoreboard(seen.glances, plays)
    repeated = main_camera_replays(plays, seen.shots, scoreboard)
    plays = [play for play in plays if play.shot not in repeated]
    # All that a fixed camera shows besides its court is whoever walks past it.
    directed = seen.mode == "broadcast"
    replays = replay_spans(seen.glances, seen.shots, repeated, scoreboard) if directed else repeated
    return Outline(plays, replays, find_breaks(plays, seen.glances, scoreboard, soundscape.cheers))
