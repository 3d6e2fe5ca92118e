"""Where the match's picture lies in the edit's: between bars, cropped, or stretched."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from reelrank.cuts.film import Film, Pictures
from reelrank.records import Floats

_BLUR = 0.8
"""In the match's pixels. It forgives what is left of an error in place or time."""

_CROPS = ((1.1, (0.0,)), (1.2, (0.0, -0.8, 0.8)), (1.35, (0.0, -0.7, 0.7)))
"""Zooms to try, each with its moves from the centre, where 1 is as far as the crop can go."""

_BLACK = 28
_BAR_SAMPLES = 100
_SAME = 0.015


class Box(NamedTuple):
    """Part of a picture, in shares of its height and width."""

    centre: Floats
    size: Floats


_WHOLE = Box(np.full(2, 0.5), np.ones(2))


@dataclass(frozen=True, eq=False)
class Framing:
    """A point of the match, as shares of its height and width, is at `origin + size * point` in the edit."""

    match: Film
    edit: Film
    bounds: Box
    """The edit's picture, without its bars."""

    origin: Floats
    size: Floats

    def is_like(self, other: "Framing") -> bool:
        return bool(np.abs([self.origin - other.origin, self.size - other.size]).max() < _SAME)

    def of_edit(self, times_s: Floats) -> Pictures:
        """The edit's frames, on the part of the match's pixels that it shows."""
        rows, columns = self._edit_weights
        return rows @ self.edit.at(times_s) @ columns.T

    def of_match(self, times_s: Floats) -> Pictures:
        """The same part of the match's frames."""
        rows, columns = self._match_weights
        return rows @ self.match.at(times_s) @ columns.T

    @cached_property
    def shown(self) -> list[Floats]:
        """The centres of the match's rows and columns that lie well inside the edit's picture."""
        found = []
        for pixels, origin, size, centre, room in zip(
            self.match.shape, self.origin, self.size, *self.bounds, strict=True
        ):
            centres = centres_of(pixels)[1:-1]
            found.append(centres[np.abs(origin + size * centres - centre) < room / 2 - size / pixels])
        return found

    def aligned(self, match_s: float, edit_s: float) -> "Framing":
        """Corrected so that these two frames coincide, or as it is if they will not."""
        warp = np.eye(2, 3, dtype=np.float32)
        pair = (
            _outlines(self.of_match(np.array([match_s]))[0]),
            _outlines(self.of_edit(np.array([edit_s]))[0]),
        )
        try:
            until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)
            cv2.findTransformECC(*pair, warp, cv2.MOTION_AFFINE, until)
        except cv2.error:  # it did not converge
            return self
        # Editors neither turn nor shear, so only the scale and the move of the centre are taken.
        middle = (np.array(pair[0].shape[::-1]) - 1) / 2
        move = (warp @ np.append(middle, 1) - middle)[::-1] / self.match.shape
        scale = warp.diagonal()[::-1]
        if np.abs([scale - 1, move]).max() > 0.15:
            return self
        centre = np.array([each.mean() for each in self.shown])
        origin = self.origin + self.size * (centre * (1 - scale) + move)
        corrected = replace(self, origin=origin, size=self.size * scale)
        return corrected if corrected.is_usable else self

    @property
    def is_usable(self) -> bool:
        return min(map(len, self.shown)) >= 8

    @cached_property
    def _match_weights(self) -> list[Pictures]:
        return [_weights(at, n, _BLUR / n) for at, n in zip(self.shown, self.match.shape, strict=True)]

    @cached_property
    def _edit_weights(self) -> list[Pictures]:
        axes = zip(self.shown, self.origin, self.size, self.edit.shape, self.match.shape, strict=True)
        return [_weights(origin + size * at, n, size * _BLUR / m) for at, origin, size, n, m in axes]


def centres_of(pixels: int) -> Floats:
    return (np.arange(pixels) + 0.5) / pixels


def _weights(at: Floats, pixels: int, blur: float) -> Pictures:
    weights = np.exp(-0.5 * ((at[:, None] - centres_of(pixels)) / max(blur, 0.5 / pixels)) ** 2)
    weights[weights < 1e-4] = 0  # tiny numbers slow the processor down many times
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _outlines(picture: Pictures) -> Pictures:
    """Edges, all of like strength, so that a bright logo counts no more than a court line."""
    detail = picture - cv2.GaussianBlur(picture, (0, 0), 3)
    return np.asarray(np.tanh(detail / (2 * np.abs(detail).mean() + 1e-3)), np.float32)


def framings(match: Film, edit: Film) -> tuple[list[Framing], list[Framing]]:
    """The plain ways to fit one picture to the other, and crops of the likeliest."""
    # What passes for bars may be a dark hall, so the whole pictures are tried too.
    plain = [
        *_fittings(match, _inside_bars(match), edit, _inside_bars(edit)),
        *_fittings(match, _WHOLE, edit, _WHOLE),
    ]
    filling = plain[0]
    (centre, room), cropped = filling.bounds, []
    for zoom, moves in _CROPS:
        origin, size = centre + zoom * (filling.origin - centre), zoom * filling.size
        spare = (size - room) / 2
        cropped += [
            replace(filling, origin=origin + spare * move, size=size) for move in product(moves, moves)
        ]
    return distinct(plain), distinct(cropped)


def _fittings(match: Film, source: Box, edit: Film, room: Box) -> list[Framing]:
    """Filling the room, fitting within it, and stretched to it."""
    wider = (room.size[1] / room.size[0] * edit.aspect) / (source.size[1] / source.size[0] * match.aspect)
    scales = np.maximum([wider, 1 / wider], 1), np.minimum([wider, 1 / wider], 1), np.ones(2)
    sizes = [room.size * scale / source.size for scale in scales]
    return [Framing(match, edit, room, room.centre - size * source.centre, size) for size in sizes]


def distinct(candidates: list[Framing]) -> list[Framing]:
    kept: list[Framing] = []
    for each in candidates:
        if each.is_usable and not any(map(each.is_like, kept)):
            kept.append(each)
    return kept


def _inside_bars(film: Film) -> Box:
    """What is not black most of the time. Bars may hold a logo or a caption."""
    times_s = np.linspace(0, film.duration_s, _BAR_SAMPLES)
    lit = np.mean([film.at(time_s)[0] > _BLACK for time_s in times_s[:, None]], axis=0)
    edges = []
    for shares in (lit.mean(axis=1), lit.mean(axis=0)):
        inside = np.flatnonzero(shares >= 0.5 * shares.max())
        edges.append(np.array([inside[0], inside[-1] + 1]) / len(shares))
    return Box(np.mean(edges, axis=1), np.diff(edges)[:, 0])
