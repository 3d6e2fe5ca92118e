"""What a ranker is given of a video, checked and laid out as one table."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from reelrank.errors import BadInput
from reelrank.models.scale import HIGHEST, LOWEST
from reelrank.records import EXTRAS, FEATURES, LOOKS, Analysis, Floats


@dataclass(frozen=True, eq=False)
class Measures:
    """The numbers of an `Analysis`, for a caller that has stored them."""

    features: Floats
    extras: Floats
    scene: Floats | None = None
    looks: Floats | None = None


Measured: TypeAlias = Analysis | Measures | ArrayLike
"""Every rally of one video. A plain array holds the seven features, and no extras."""


def table_of(video: Measured) -> Floats:
    """A row per rally: the seven features, then the extras. NaN where unmeasured."""
    given = video if isinstance(video, Analysis | Measures) else None
    features = _checked(given.features if given else video, FEATURES, "Features")
    if given is None or not len(given.extras):
        return np.c_[features, np.full((len(features), len(EXTRAS)), np.nan)]
    extras = _checked(given.extras, EXTRAS, "Extra features")
    if len(extras) != len(features):
        raise BadInput(f"Features must have a row per segment; got {len(features)} for {len(extras)}.")
    return np.c_[features, extras]


def pictured(video: Measured) -> tuple[Floats | None, Floats | None]:
    """The scene scores and the looks, each None if the video has none."""
    if not isinstance(video, Analysis | Measures):
        return None, None
    count, scene, looks = len(video.features), video.scene, video.looks
    if scene is not None and not (
        np.shape(scene) == (count,) and ((scene >= LOWEST) & (scene <= HIGHEST)).all()
    ):
        raise BadInput(f"Scene scores must be {count} numbers from {LOWEST} to {HIGHEST}.")
    if looks is not None and not (np.shape(looks) == (count, LOOKS) and np.isfinite(looks).all()):
        raise BadInput(f"Looks must be finite, with shape ({count}, {LOOKS}); got {np.shape(looks)}.")
    return scene, looks


def named(names: Iterable[str], values: Iterable[float]) -> dict[str, float | None]:
    """One row as JSON holds it: None where unmeasured, and no more digits than mean anything."""

    def plain(value: float) -> float | None:
        if isinstance(value, int):
            return value
        return None if math.isnan(value) else float(f"{value:.5g}")

    return dict(zip(names, map(plain, values), strict=True))


def numbers(values: object, what: str) -> Floats:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise BadInput(f"{what} must be numbers: {error}") from error


def _checked(values: object, names: tuple[str, ...], what: str) -> Floats:
    table = numbers(values, what)
    if table.ndim != 2 or table.shape[1] != len(names):
        raise BadInput(f"{what} must have shape (n, {len(names)}), as {', '.join(names)}; got {table.shape}.")
    if np.isinf(table).any():
        raise BadInput(f"{what} must be finite, or NaN where unmeasured; got an infinite value.")
    return table
