"""Finds the players as what moves against the court, and follows them from step to step."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from reelrank.records import Floats

MOST_MOVERS = 6
MOVER = np.dtype([("place", np.complex64), ("height", np.float32), ("area", np.float32)])
"""In picture heights. A place is x + iy, so that the camera's pan, zoom and roll are a * place + b."""

_SPECK = np.ones((2, 2), np.uint8)
_LIMB_GAP = np.ones((7, 5), np.uint8)
_SHORTEST_PX = 7
_LONGEST_UNSEEN_S = 1.1
_FEWEST_SIGHTINGS = 4


@dataclass(frozen=True, eq=False)
class Track:
    times_s: Floats
    path: NDArray[np.complex128]
    """Places with the camera's motion taken out, in the player's own heights."""

    stir: Floats
    """How much of the body changed at each step, in squares of its height."""

    height: float
    """In picture heights."""

    places: NDArray[np.complex128]
    """Where each sighting lies in its own picture, in picture heights."""

    def at(self, times_s: Floats) -> NDArray[np.complex128]:
        return np.asarray(np.interp(times_s, self.times_s, self.path))


@dataclass
class _Trail:
    place: complex
    """Where the mover was last seen, carried along with the camera since."""

    height: float
    sightings: list[tuple[float, complex, float, float, complex]] = field(default_factory=list)

    def see(self, time_s: float, place: complex, height: float, area: float) -> None:
        travelled = self.sightings[-1][1] + place - self.place if self.sightings else 0j
        self.sightings.append((time_s, travelled, height, area, place))
        self.place, self.height = place, max(height, 0.8 * self.height)

    def track(self) -> Track:
        times_s, path, heights, areas, places = map(np.array, zip(*self.sightings, strict=True))
        # A player at rest shows only a limb or two.
        height = float(np.quantile(heights, 0.75))
        return Track(times_s, path / height, areas / height**2, height, places)


def find_movers(changed: MatLike) -> NDArray[np.void]:
    """The largest patches of change, largest first, padded with zeros to `MOST_MOVERS`."""
    solid = cv2.morphologyEx(changed, cv2.MORPH_OPEN, _SPECK)
    outlines, _ = cv2.findContours(cv2.dilate(solid, _LIMB_GAP), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    unit_px = changed.shape[0]
    found = []
    for x, y, width, height in map(cv2.boundingRect, outlines):
        body_px = height - len(_LIMB_GAP) + 1
        # Much wider than tall is a banner or a caption; much taller than wide, a post or a line.
        if body_px >= _SHORTEST_PX and body_px / 8 < width < 4 * body_px:
            mass = cv2.moments(solid[y : y + height, x : x + width], binaryImage=True)
            place = complex(x + mass["m10"] / mass["m00"], y + mass["m01"] / mass["m00"])
            found.append((place / unit_px, body_px / unit_px, mass["m00"] / unit_px**2))
    largest = sorted(found, key=lambda mover: -mover[2])[:MOST_MOVERS]
    return np.array(largest + [(0, 0, 0)] * (MOST_MOVERS - len(largest)), MOVER)


def follow(times_s: Floats, cameras: NDArray[np.complex64], movers: NDArray[np.void]) -> list[Track]:
    """Links the movers of one shot, nearest first. A camera is the pair a, b of `MOVER`."""
    trails: list[_Trail] = []
    live: list[_Trail] = []
    for time_s, (turn, shift), seen in zip(times_s.tolist(), cameras.tolist(), movers.tolist(), strict=True):
        live = [trail for trail in live if time_s - trail.sightings[-1][0] <= _LONGEST_UNSEEN_S]
        for trail in live:
            trail.place = turn * trail.place + shift
        free = list(live)
        for place, height, area in seen:
            if not height:
                break
            nearest = min(free, key=lambda trail: _unlikeness(trail, place, height), default=None)
            if nearest is not None and _unlikeness(nearest, place, height) < 1.3:
                free = [trail for trail in free if trail is not nearest]
            elif any(abs(trail.place - place) < 0.6 * trail.height for trail in live):
                continue  # a racquet, a foot or a shadow of someone already followed
            else:
                nearest = _Trail(place, height)
                trails.append(nearest)
                live.append(nearest)
            nearest.see(time_s, place, height, area)
    return [trail.track() for trail in trails if len(trail.sightings) >= _FEWEST_SIGHTINGS]


def _unlikeness(trail: _Trail, place: complex, height: float) -> float:
    taller = max(trail.height, height)
    return (abs(trail.place - place) + abs(trail.height - height) / 2) / taller


def players(tracks: list[Track]) -> list[Track]:
    """Leaves out the ball and the crowd, which are small beside whoever moves most, and what flickers."""
    if not tracks:
        return []
    busiest = max(tracks, key=lambda track: track.stir.sum() * track.height**2)
    return [t for t in tracks if t.height >= busiest.height / 5 and t.times_s[-1] - t.times_s[0] >= 0.9]
