"""What an analysis saw and heard, in two files that are read only when someone asks to see them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reelrank.records import Observations, Span

WINDOW_S = 30
"""Tracks are sent in windows of this length, since those of a long video come to many megabytes."""

_MARGIN_S = 2  # so that a trail, and the step to the next sighting, cross a window's edge
_EVENTS, _TRACKS = "events.json", "tracks.npy"


def write(folder: Path, seen: Observations, strokes_s: Sequence[float]) -> None:
    def pairs(spans: Sequence[Span]) -> list[list[float]]:
        return _rounded(sorted((span.start_s, span.end_s) for span in spans), 2)

    events = {
        "cheers": pairs(seen.cheers),
        "speech": pairs(seen.speech),
        "excited": pairs(seen.excited),
        "hits": _rounded(sorted(seen.hits_s), 2),
        "strokes": _rounded(sorted(strokes_s), 2),
    }
    (folder / _EVENTS).write_text(json.dumps(events, separators=(",", ":")))
    numbered = [np.c_[track, np.full(len(track), number)] for number, track in enumerate(seen.tracks)]
    sightings = np.vstack([np.empty((0, 5)), *numbered])
    sightings = sightings[np.isfinite(sightings).all(axis=1)]
    # By time, and a row per quantity, so that a window is found without reading the whole file.
    np.save(folder / _TRACKS, np.ascontiguousarray(sightings[sightings[:, 0].argsort()].T, np.float32))


def events_json(folder: Path) -> bytes:
    """The cheers, speech, hits and strokes of the whole video."""
    return (folder / _EVENTS).read_bytes()


def tracks_json(folder: Path, window: int) -> bytes:
    """The tracks of one window, each a list of [time, x, y, height] as in `Observations.tracks`."""
    sightings = np.load(folder / _TRACKS, mmap_mode="r")
    start_s = min(window, 2**20) * WINDOW_S
    edges_s = np.array([start_s - _MARGIN_S, start_s + WINDOW_S + _MARGIN_S], np.float32)
    first, last = sightings[0].searchsorted(edges_s)
    near = np.array(sightings[:, first:last].T)
    tracks = [_rounded(near[near[:, 4] == number, :4], 3) for number in np.unique(near[:, 4])]
    return json.dumps(tracks, separators=(",", ":")).encode()


def _rounded(values: ArrayLike, digits: int) -> list[Any]:
    return np.asarray(values, float).round(digits).tolist()
