"""Follows the movers of a shot from step to step, and picks out the players."""

from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reelrank.records import Floats

_LONGEST_UNSEEN_S = 1.1
_FEWEST_SIGHTINGS = 4
_MOST_UNLIKE = 1.3
_NEARBY_SIGHTINGS = 10
_LYING_FLAT = 1.7
"""Widths to a height. A runner's patch, which spans two frames, is about square at most."""


@dataclass(frozen=True, eq=False)
class Track:
    times_s: Floats
    path: NDArray[np.complex128]
    """Places with the camera's motion taken out, in the player's own heights."""

    stir: Floats
    """How much of the body changed at each step, in squares of its height."""

    height: float
    """The usual one, in picture heights."""

    places: NDArray[np.complex128]
    """Where each sighting lies in its own picture, in picture heights."""

    heights: Floats
    """At each sighting. Before a low camera, a player triples in height from the net to the fence."""

    widths: Floats
    statures: Floats
    """These two are of the patch of change, in the player's own heights."""


def stance(path: NDArray[np.complex128], trusts: Floats) -> NDArray[np.complex128]:
    """Where the player stands. A swinging arm moves the patch of change too, so each place is followed only
    as far as it is trusted, from 0 to 1.
    """
    places = path.tolist()
    for index, trust in enumerate(trusts[1:].tolist()):
        places[index + 1] = places[index] + trust * (places[index + 1] - places[index])
    return np.array(places)


@dataclass(eq=False)
class _Trail:
    place: complex
    """Where the mover was last seen, carried along with the camera since."""

    height: float
    sightings: list[tuple[float, complex, complex, float, float, float]] = field(default_factory=list)

    def see(self, time_s: float, place: complex, height: float, width: float, area: float) -> None:
        self.sightings.append((time_s, place - self.place, place, height, width, area))
        self.place, self.height = place, max(height, 0.8 * self.height)

    def unlikeness(self, place: complex, height: float) -> float:
        return (abs(self.place - place) + abs(self.height - height) / 2) / max(self.height, height)

    def track(self) -> Track:
        times_s, moves, places, seen, widths, areas = map(np.array, zip(*self.sightings, strict=True))
        # A player at rest shows only a limb or two.
        height = float(np.quantile(seen, 0.75))
        around = sliding_window_view(np.pad(seen, _NEARBY_SIGHTINGS, "symmetric"), 2 * _NEARBY_SIGHTINGS + 1)
        heights = np.maximum(np.quantile(around, 0.75, axis=1), 0.6 * height)
        path = np.cumsum(moves / heights)
        return Track(
            times_s, path, areas / heights**2, height, places, heights, widths / heights, seen / heights
        )


def follow(times_s: Floats, cameras: NDArray[np.complex64], movers: NDArray[np.void]) -> list[Track]:
    """Links the movers of one shot, likeliest pair first. A camera is the pair a, b of `MOVER`."""
    trails: list[_Trail] = []
    live: list[_Trail] = []
    for time_s, (turn, shift), row in zip(times_s.tolist(), cameras.tolist(), movers.tolist(), strict=True):
        live = [trail for trail in live if time_s - trail.sightings[-1][0] <= _LONGEST_UNSEEN_S]
        for trail in live:
            trail.place = turn * trail.place + shift
        free = dict(enumerate(mover for mover in row if mover[1]))
        # A large patch has first call, since a small one beside it is its foot or its racquet.
        pairs = [
            (unlike + 0.15 * index, index, trail)
            for index, (place, height, *_) in free.items()
            for trail in live
            if (unlike := trail.unlikeness(place, height)) < _MOST_UNLIKE
        ]
        for _, index, trail in sorted(pairs, key=lambda pair: pair[0]):
            if index in free and trail.sightings[-1][0] < time_s:
                trail.see(time_s, *free.pop(index))
        for place, height, width, area in free.values():
            if all(abs(trail.place - place) >= 0.6 * trail.height for trail in live):
                trails.append(_Trail(place, height))
                live.append(trails[-1])
                trails[-1].see(time_s, place, height, width, area)
    return [trail.track() for trail in trails if len(trail.sightings) >= _FEWEST_SIGHTINGS]


def players(tracks: list[Track]) -> list[Track]:
    """Leaves out shadows, what flickers, and the ball and the crowd, which are small beside the players."""
    upright = [track for track in tracks if np.median(track.widths) < _LYING_FLAT]
    if not upright:
        return []
    busiest = max(upright, key=lambda track: track.stir.sum() * track.height**2)
    return [t for t in upright if t.height >= busiest.height / 5 and t.times_s[-1] - t.times_s[0] >= 0.9]
