"""From a phrase's vectors to the rallies that match it, in NumPy alone."""

import unicodedata
from collections.abc import Iterable

import numpy as np

from reelrank.errors import BadInput
from reelrank.image_text import Vectors
from reelrank.records import Floats
from reelrank.search.frames import WIDTH
from reelrank.search.sketch import Sketch
from reelrank.search.windows import frames_of

MOST_CHARACTERS = 200

PRESENT = 0.08
"""Unless some frame is this similar to the phrase, what it names is taken not to be there."""

NEAR_THE_BEST = 0.025
"""Similarities differ more between phrases than between right and wrong frames, so the cut is relative."""


def tidied(phrase: str) -> str:
    """Phrases that the model reads alike become the same."""
    if len(phrase) > MOST_CHARACTERS:
        raise BadInput(f"A search takes at most {MOST_CHARACTERS} characters.")
    printable = "".join(letter if letter.isprintable() else " " for letter in phrase)
    text = " ".join(unicodedata.normalize("NFC", printable).lower().split())
    if not any(letter.isalnum() for letter in text):
        raise BadInput("Type some words to search for.")
    return text


def best_frames(phrase: Vectors, videos: Iterable[tuple[Sketch | None, Floats]]) -> tuple[Floats, Floats]:
    """The similarity and the time of each rally's best frame, end to end. NaN where a rally does not match.

    Each video comes with the (n, 2) spans of its rallies, in order.
    """
    similarity, moments_s, presence = nearest_frames(phrase, videos)
    least = np.nanmax(similarity, initial=-1) - NEAR_THE_BEST if presence >= PRESENT else np.inf
    matches = similarity >= least
    return np.where(matches, similarity, np.nan), np.where(matches, moments_s, np.nan)


def nearest_frames(
    phrase: Vectors, videos: Iterable[tuple[Sketch | None, Floats]]
) -> tuple[Floats, Floats, float]:
    """As `best_frames`, for every rally that has a frame, and how surely any of those shows the phrase."""
    columns = np.ascontiguousarray(phrase.reshape(2, WIDTH).T)
    similarities, moments_s, presence = [np.empty(0)], [np.empty(0)], -1.0
    for sketch, spans_s in videos:
        similarity, moment_s = np.full((2, len(spans_s)), np.nan)
        if sketch:
            first, end = frames_of(spans_s, sketch.times_s)
            if (seen := first < end).any():
                first, last = first[seen], end[seen] - 1
                # A row of frames for each rally, filled up with its last.
                own = np.minimum(first[:, None] + np.arange((last - first).max() + 1), last[:, None])
                order, present = sketch.similarities(columns).T
                best = first + order[own].argmax(axis=1)
                similarity[seen], moment_s[seen] = order[best], sketch.times_s[best]
                presence = max(presence, float(present[own].max()))
        similarities.append(similarity)
        moments_s.append(moment_s)
    return np.concatenate(similarities), np.concatenate(moments_s), presence
