"""The top of a list. In general video, high neighbours make one moment, and near-duplicates give way."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from feedback.history import History
from feedback.sessions import Session
from ranking.snapshot import Stack
from reelrank.moments import Signatures, around, top_moments
from reelrank.records import Floats
from reelrank.taste.rounds import shortlist


class Top(NamedTuple):
    """Rallies go by their index in the stack, and a moment by that of its best segment."""

    passing: list[int]
    next_best: list[int]
    merged: dict[int, range]
    """The segments of each moment that has several."""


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
    open_scores = np.where(among, scores, np.nan)
    # A mark lies on a moment's best segment. The rest must not come back once the viewer is done with it.
    marks = history.marks
    spent = (
        (each for each in marks if not marks[each].satisfying) if session.place.video_id else history.watched
    )
    rest = set(around(layout.spans_s, scores, rallies.indices(spent), layout.joins))
    open_scores[list(rest.difference(rallies.indices(marks)))] = np.nan
    moments = top_moments(layout.spans_s, open_scores, layout.signatures, settings.m, layout.joins)
    best = [each.best for each in moments]
    passing = int((scores[best] >= settings.conf).sum())
    return Top(best[:passing], best[passing:], {each.best: each.rows for each in moments if each.rows[1:]})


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
