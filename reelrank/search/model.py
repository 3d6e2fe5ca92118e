"""The image-text model as the search uses it. Both functions raise `NoWeights` if it cannot be had."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

from reelrank.errors import BadInput
from reelrank.image_text import SIGLIP_WITH_WORDS, PictureHalf, TextHalf, Vectors
from reelrank.records import Progress
from reelrank.weights import NoWeights

Half = TypeVar("Half")


def picture_half(progress: Progress = lambda *_: None) -> PictureHalf:
    return _half(PictureHalf, progress)


def phrase_vectors(phrases: Sequence[str], progress: Progress = lambda *_: None) -> Vectors:
    """Two for each phrase: one that orders frames, and one that tells whether any shows it.

    The model learned from captions. A bare word such as "celebration" is far from every frame of sport,
    and no nearer than nonsense is; set in a match, it is.
    """
    read = _half(TextHalf, progress)
    pairs = np.stack([read([phrase, f"{phrase} in a match"]) for phrase in phrases])
    blend = pairs.sum(axis=1)
    pairs[:, 0] = blend / np.linalg.norm(blend, axis=1, keepdims=True)
    return pairs


def _half(kind: Callable[[Path], Half], progress: Progress) -> Half:
    share = 0.0

    def downloaded(more: float) -> None:
        nonlocal share
        share += more
        progress("Downloading the image model", min(share, 1))

    try:
        return cast(Half, _loaded(kind, SIGLIP_WITH_WORDS.required(downloaded)))
    except BadInput as error:
        raise NoWeights(str(error)) from error


@cache
def _loaded(kind: Callable[[Path], object], folder: Path) -> object:
    return kind(folder)
