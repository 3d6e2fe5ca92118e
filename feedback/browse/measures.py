"""The numbers that rallies are filtered and sorted by, and how each is said."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ranking.snapshot import Stack
from reelrank.records import EXTRAS, FEATURES, Floats

SCORE = "score"


class Measure(NamedTuple):
    label: str
    unit: str
    decimals: int

    def asked(self, value: float) -> str:
        return f"{value:g} {self.unit}".strip()

    def found(self, value: float) -> str:
        amount = "not measured" if math.isnan(value) else f"{value:.{self.decimals}f} {self.unit}".strip()
        return f"{self.label}: {amount}"

    def shown(self, values: Floats) -> Floats:
        return np.round(values.astype(float), self.decimals)


MEASURES = {
    SCORE: Measure("Score", "", 2),
    "hd": Measure("Length", "s", 1),
    "strokes": Measure("Strokes", "", 0),
    "ammv": Measure("Motion", "", 3),
    "dsr": Measure("Turns", "/ s", 2),
    "swing_rate": Measure("Swings", "/ s", 2),
    "ace": Measure("Cheer level", "\N{MULTIPLICATION SIGN}", 1),
    "cd": Measure("Cheering", "s", 1),
    "apes": Measure("Voice pitch", "Hz", 0),
    "esd": Measure("Excited talk", "s", 1),
    "replays": Measure("Replays", "", 0),
}

_COLUMNS = FEATURES + EXTRAS
_tables: WeakKeyDictionary[Stack, Floats] = WeakKeyDictionary()


def values_of(rallies: Stack, name: str) -> Floats:
    """Of a feature or an extra, by index. NaN where it is not measured."""
    if rallies not in _tables:
        table = np.vstack(
            [np.empty((0, len(_COLUMNS)), np.float32), *(each.values for each in rallies.videos)]
        )
        _tables[rallies] = np.ascontiguousarray(table.T)
    column: Floats = _tables[rallies][_COLUMNS.index(name)]
    return column
