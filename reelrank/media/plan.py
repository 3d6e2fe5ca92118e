"""How a video is cut into pieces for browsers, and the HLS playlist that lists them. Needs no decoder."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from reelrank.media.source import Source

PIECE_S = 2.0
"""Short, since a viewer who seeks waits for one whole piece."""

_SLACK_S = 0.11
_SHORTEST_S = 0.5


@dataclass(frozen=True)
class Plan:
    edges_s: list[float]
    """Where each piece starts, which is always on a frame, and where the last one ends."""

    copied: bool
    """Whether the picture is carried over as it is. Its pieces then start on keyframes."""

    light: bool

    def __len__(self) -> int:
        return len(self.edges_s) - 1

    def covering(self, start_s: float, end_s: float) -> range:
        first = max(bisect_right(self.edges_s, start_s) - 1, 0)
        return range(first, min(bisect_left(self.edges_s, end_s), len(self)))

    def playlist(self) -> str:
        """RFC 8216. It lists every piece from the outset, so that a player can seek anywhere."""
        # Rounded before they are subtracted, so that thousands of lengths add up to the clock.
        lengths_s = [round(end_s, 5) - round(start_s, 5) for start_s, end_s in pairwise(self.edges_s)]
        lines = [
            "#EXTM3U",
            "#EXT-X-VERSION:3",
            "#EXT-X-PLAYLIST-TYPE:VOD",
            f"#EXT-X-TARGETDURATION:{ceil(max(lengths_s))}",
            *(f"#EXTINF:{length_s:.5f},\n{number}.ts" for number, length_s in enumerate(lengths_s)),
            "#EXT-X-ENDLIST\n",
        ]
        return "\n".join(lines)


def plan_of(source: Source, *, copied: bool, light: bool) -> Plan:
    """Pieces start on keyframes where they can, so that nothing is decoded twice."""
    keyframes_s, frames_s = source.keyframe_times_s.tolist(), source.timeline.frame_times_s.tolist()

    def following(times_s: list[float], due_s: float) -> float:
        index = bisect_left(times_s, due_s)
        return times_s[index] if index < len(times_s) else source.duration_s

    edges_s = [0.0]
    while True:
        due_s = edges_s[-1] + PIECE_S - _SLACK_S
        edge_s = following(keyframes_s, due_s)
        if not copied and edge_s > due_s + PIECE_S / 2:
            edge_s = following(frames_s, edges_s[-1] + PIECE_S - 0.001)
        if edge_s > source.duration_s - _SHORTEST_S:
            return Plan([*edges_s, source.duration_s], copied, light)
        edges_s.append(edge_s)
