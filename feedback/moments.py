"""The top of a list. In general video, high neighbours make one moment, and near-duplicates give way."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from feedback.history import History
from feedback.sessions import Session
from ranking.snapshot import Stack
from reelrank.moments import Signatures, grown, top_moments
from reelrank.records import Floats
from reelrank.taste.rounds import shortlist


class Top(NamedTuple):
    """Rallies go by their index in the stack, and a moment by that of its best segment."""

    passing: list[int]
    next_best: list[int]
    merged: dict[int, range]
    """The segments of each moment that has several, listed or done with."""


class _Layout(NamedTuple):
    spans_s: Floats
    signatures: Signatures
    joins: NDArray[np.bool_]


_layouts: WeakKeyDictionary[Stack, _Layout | None] = WeakKeyDictionary()


def top_of(
    rallies: Stack, scores: Floats, among: NDArray[np.bool_], history: History, session: Session
) -> Top:
    settings = session.settings
    if rallies not in _layouts:
        _layouts[rallies] = _layout(rallies)
    if (layout := _layouts[rallies]) is None:
        return Top(*shortlist(scores, settings.m, settings.conf, among), {})
    spans_s, signatures, joins = layout
    levels, watched = scores.copy(), rallies.indices(history.watched)
    levels[watched] = history.taste.guess(rallies.assessment, watched)
    liked = set(rallies.indices(each for each, mark in history.marks.items() if mark.satisfying))
    marked = set(rallies.indices(history.marks))

    # A mark lies on one segment of a moment. The rest must not come back once the viewer is done with it.
    spent = marked - liked if session.place.video_id else watched
    extents = {row: grown(spans_s, scores, row, levels[row], joins, marked) for row in spent}
    open_scores = np.where(among, scores, np.nan)
    open_scores[[row for own, rows in extents.items() for row in rows if row != own]] = np.nan

    # A liked segment goes on standing for its moment, though a neighbour has overtaken it.
    listed = {
        max(liked.intersection(each.rows), key=scores.__getitem__, default=each.best): each.rows
        for each in top_moments(spans_s, open_scores, signatures, settings.m, joins, levels)
    }
    best = sorted(listed, key=lambda row: -scores[row])
    passing = int((scores[best] >= settings.conf).sum())
    merged = {row: rows for found in (listed, extents) for row, rows in found.items() if rows[1:]}
    return Top(best[:passing], best[passing:], merged)


def _layout(rallies: Stack) -> _Layout | None:
    """None where there are only rallies."""
    videos = rallies.videos
    if not any(general := [each.analysis.mode == "general" for each in videos]):
        return None
    return _Layout(
        np.vstack([each.spans_s[each.kept] for each in videos]),
        np.vstack([each.signatures for each in videos]),
        np.concatenate(
            [own & (np.arange(len(each.kept)) > 0) for each, own in zip(videos, general, strict=True)]
        ),
    )
