"""What an analysis saw and heard, in files that are read only to show them, or to correct a rally."""

import json
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reelrank.records import Floats, Observations, Span
from reelrank.spans import within

WINDOW_S = 30
"""Tracks are sent in windows of this length, since those of a long video come to many megabytes."""

_MARGIN_S = 2  # so that a trail, and the step to the next sighting, cross a window's edge
_ROUNDING_S = 0.01
_EVENTS, _GROUNDWORK = "events.json", "groundwork.npz"
TRACKS = "tracks.npy"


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
    _write_events(folder, events)
    if seen.sound is not None:
        write_groundwork(folder, seen.sound, pairs(seen.court), pairs(seen.replays))
    numbered = [np.c_[track, np.full(len(track), number)] for number, track in enumerate(seen.tracks)]
    sightings = np.vstack([np.empty((0, 5)), *numbered])
    sightings = sightings[np.isfinite(sightings).all(axis=1)]
    # By time, and a row per quantity, so that a window is found without reading the whole file.
    np.save(folder / TRACKS, np.ascontiguousarray(sightings[sightings[:, 0].argsort()].T, np.float32))


def _write_events(folder: Path, events: dict[str, Any]) -> None:
    (folder / _EVENTS).write_text(json.dumps(events, separators=(",", ":")))


def write_corrected(folder: Path, detected: Path, gone: Sequence[Span], strokes_s: Sequence[float]) -> None:
    """The events of the folder `detected`, with these strokes for those of the rallies that are gone."""
    events = json.loads(events_json(detected))
    before_s = np.array(events["strokes"], float)
    staying_s = before_s[~within(before_s, gone) & ~within(before_s - _ROUNDING_S, gone)]
    _write_events(folder, events | {"strokes": _rounded(sorted([*staying_s, *strokes_s]), 2)})


def write_groundwork(folder: Path, sound: ArrayLike, court_s: ArrayLike, replays_s: ArrayLike) -> None:
    with whole_file(folder / _GROUNDWORK) as file:
        np.savez(file, sound=sound, court_s=court_s, replays_s=replays_s)


def groundwork(folder: Path) -> tuple[NDArray[np.float32], list[Span], list[Span]] | None:
    """The sound, the court and the replays of `Observations`. None for an analysis that stored none."""
    if not (folder / _GROUNDWORK).exists():
        return None
    with np.load(folder / _GROUNDWORK) as arrays:
        court, replays = (
            [Span(*each) for each in arrays[name].tolist()] for name in ("court_s", "replays_s")
        )
        return arrays["sound"], court, replays


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """It appears whole or not at all, whoever else writes it."""
    with (part := path.with_name(f".{uuid.uuid4()}")).open("wb") as file:
        yield file
    part.replace(path)


def strokes_of(folder: Path) -> list[float]:
    """Empty for an analysis of the first release, which stored no events."""
    return json.loads(events_json(folder))["strokes"] if (folder / _EVENTS).exists() else []


def events_json(folder: Path) -> bytes:
    """The cheers, speech, hits and strokes of the whole video."""
    return (folder / _EVENTS).read_bytes()


def tracks_json(folder: Path, window: int) -> bytes:
    """The tracks of one window, each a list of [time, x, y, height] as in `Observations.tracks`."""
    start_s = min(window, 2**20) * WINDOW_S
    tracks = [_rounded(each, 3) for each in tracks_during(folder, Span(start_s, start_s + WINDOW_S))]
    return json.dumps(tracks, separators=(",", ":")).encode()


def tracks_during(folder: Path, span: Span) -> tuple[Floats, ...]:
    sightings = np.load(folder / TRACKS, mmap_mode="r")
    edges_s = np.array([span.start_s - _MARGIN_S, span.end_s + _MARGIN_S], np.float32)
    first, last = sightings[0].searchsorted(edges_s)
    near = np.array(sightings[:, first:last].T)
    return tuple(near[near[:, 4] == number, :4].astype(float) for number in np.unique(near[:, 4]))


def _rounded(values: ArrayLike, digits: int) -> list[Any]:
    return np.asarray(values, float).round(digits).tolist()
