"""How labelled rallies are parted for cross-validation. Neighbours in a match resemble each other."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.int_]

FOLDS = 4
LEAST_TO_TRAIN = 4
"""The labels that a fold's model needs."""

_MOST_OF_ONE = 0.8  # holding out a video with a larger share of the labels leaves too little to train on


def splits_by_video(videos: Indices) -> bool:
    """`videos` numbers the video of each labelled rally."""
    return bool(np.bincount(videos).max() <= min(_MOST_OF_ONE * len(videos), len(videos) - LEAST_TO_TRAIN))


def folds_of(videos: Indices) -> Indices:
    """The fold of each rally: whole videos, or stretches of time where one video has nearly all labels.

    The rallies come video by video, in the order of play. Folds are counted from 0, and none is empty.
    """
    if not splits_by_video(videos):
        return np.arange(len(videos)) * min(FOLDS, len(videos)) // len(videos)
    counts = np.bincount(videos)
    sizes, fold_of = np.zeros(FOLDS, int), np.zeros(len(counts), int)
    for video in np.argsort(-counts, kind="stable"):
        fold_of[video] = sizes.argmin()
        sizes[fold_of[video]] += counts[video]
    return fold_of[videos]
