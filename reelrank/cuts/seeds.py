"""A quick search for where each two seconds of the edit may come from.

All rallies of a match look alike, so a moment is known by how its picture changes, and never by the
picture itself. That also leaves out logos and captions, which stand still.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reelrank.cuts.film import Film, Pictures
from reelrank.cuts.framing import Framing, centres_of
from reelrank.records import Floats

WINDOW_S = 2.0
_STEP_S = 0.25
_LAG = 2
"""A change is taken over so many steps."""

_STEPS = round(WINDOW_S / _STEP_S)
_WAVES = 84
"""A picture is reduced to about so many of its coarsest cosines."""

_BLANK = 3
_STILL = 5e-4
_LEAST_LIKENESS = 0.45
_PLACE_STEPS = 40
_BLOCK_STEPS = 50 * _PLACE_STEPS
_CHOICES = 3
_BATCH = 512


@dataclass(frozen=True)
class Seed:
    """A guess that the edit, around `edit_s`, plays the match around `match_s`."""

    edit_s: float
    match_s: float
    speed: float
    framing: Framing
    likeness: float

    def in_edit_s(self, match_s: Floats) -> Floats:
        return self.edit_s + (match_s - self.match_s) / self.speed


class Index:
    """The match's changes, four a second."""

    def __init__(self, match: Film) -> None:
        self._match = match
        self._centres = [centres_of(pixels) for pixels in match.shape]
        times_s = np.arange(0, max(match.duration_s, WINDOW_S + _STEP_S), _STEP_S)
        changes = _changes(self._coarse(match.at, times_s, self._centres))
        self._windows = sliding_window_view(changes, _STEPS - _LAG + 1, axis=0)[..., ::_LAG]

    def seeds(self, moments_s: Floats, framing: Framing, speed: float) -> Iterator[Seed]:
        """The likeliest few places in the match for each of these moments of the edit."""
        around_s = (np.arange(0, _STEPS + 1, _LAG) * _STEP_S - WINDOW_S / 2) / speed
        for first in range(0, len(moments_s), _BATCH):
            batch_s = moments_s[first : first + _BATCH]
            times_s, rows = np.unique((batch_s[:, None] + around_s).round(3), return_inverse=True)
            coarse = self._coarse(framing.of_edit, times_s, framing.shown)[rows.reshape(len(batch_s), -1)]
            queries = _unit(np.diff(coarse, axis=1)).transpose(0, 2, 1).reshape(len(batch_s), -1)
            likeness, steps = self._best_per_place(queries / np.float32(len(around_s) - 1))
            for row, edit_s in enumerate(batch_s.tolist()):
                for place in np.argsort(-likeness[row])[:_CHOICES]:
                    if likeness[row, place] >= _LEAST_LIKENESS:
                        match_s = float(steps[row, place] * _STEP_S + WINDOW_S / 2)
                        yield Seed(edit_s, match_s, speed, framing, float(likeness[row, place]))

    def _best_per_place(self, queries: Pictures) -> tuple[Floats, Floats]:
        """For every ten seconds of the match, the best likeness and its step."""
        best, steps = [], []
        for first in range(0, len(self._windows), _BLOCK_STEPS):
            block = self._windows[first : first + _BLOCK_STEPS]
            rows = np.pad(block.reshape(len(block), -1), ((0, -len(block) % _PLACE_STEPS), (0, 0)))
            likeness = (queries @ rows.T).reshape(len(queries), -1, _PLACE_STEPS)
            within = likeness.argmax(axis=2)
            best.append(np.take_along_axis(likeness, within[..., None], 2)[..., 0])
            steps.append(first + within + np.arange(0, len(rows), _PLACE_STEPS))
        return np.hstack(best), np.hstack(steps)

    def _coarse(self, read: Callable[[Floats], Pictures], times_s: Floats, at: Sequence[Floats]) -> Pictures:
        """The pictures' cosines, at one contrast, so that a fade is no change."""
        counts = [np.arange(round((_WAVES * self._match.aspect**power) ** 0.5)) for power in (-1, 1)]
        rows, columns = (
            np.cos(np.pi * np.outer(k, x)).astype(np.float32) for k, x in zip(counts, at, strict=True)
        )
        # Pictures are mostly coarse, and the finer waves tell more apart.
        weights = np.hypot(*np.ix_(*counts)).astype(np.float32) / np.prod(self._match.shape)
        parts = np.split(times_s, np.flatnonzero(np.diff(times_s // 20)) + 1)
        waves = [weights * (rows @ levelled(read(part)) @ columns.T) for part in parts]
        return np.concatenate(waves, dtype=np.float32).reshape(len(times_s), -1)


def levelled(pictures: Pictures) -> Pictures:
    """Each with the same brightness and contrast, unless it is blank."""
    centred = pictures - pictures.mean(axis=(1, 2), keepdims=True)
    contrast = np.sqrt(np.einsum("ijk,ijk->i", centred, centred) / centred[0].size)
    centred /= np.maximum(contrast, _BLANK)[:, None, None]
    return np.asarray(centred, np.float32)


def _changes(coarse: Pictures) -> Pictures:
    return _unit(coarse[_LAG:] - coarse[:-_LAG])


def _unit(changes: Pictures) -> Pictures:
    """Of one length, so that a cut weighs no more than a player's step."""
    return np.asarray(changes / (np.linalg.norm(changes, axis=-1, keepdims=True) + _STILL), np.float32)
