"""Which clips a filter gives, by the viewer's own taste."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import cast
from uuid import UUID

import numpy as np
from django.core.exceptions import ValidationError
from django.http import QueryDict
from numpy.typing import NDArray

from accounts.models import User
from feedback.browse.filters import Matching, matching
from ranking.scored import Scored
from reelrank.records import Floats, Span
from reelrank.reels import choosing as engine
from reelrank.reels.choosing import Material, Order, choose
from reelrank.spans import overlaps_s
from reels.models import Clip

MOST_CLIPS = 2000
_USUAL_S, _LEAST_USUAL_S = 180, 30
_NEW_SHARE = 0.5
"""A clip of which a reel shows more than this is in it already."""


def found_by(user: User, query: str) -> Matching:
    """Raises `ValidationError` unless the filter gives a rally."""
    found = matching(user, QueryDict(query))
    if found.pending:
        raise ValidationError("The search by words is still running. Try again in a moment.")
    if not len(found.indices):
        raise ValidationError("No rally fits this filter, so there is nothing to make a reel of.")
    return found


def play_s(found: Matching) -> float:
    return float(found.rallies.lengths_s[found.indices].sum())


def video_ids(found: Matching) -> list[UUID]:
    return [video.analysis.video_id for video, _ in _by_video(found)]


def usual_length_s(found: Matching) -> float:
    """Three minutes, or less where that would be more than a third of the play."""
    return float(np.clip(play_s(found) / 3 // _LEAST_USUAL_S * _LEAST_USUAL_S, _LEAST_USUAL_S, _USUAL_S))


def chosen(found: Matching, length_s: float | None, order: str) -> list[Clip]:
    """The best set of this length, or with None all of the play."""
    videos, own = zip(*_by_video(_wanted(found) if length_s else found), strict=True)
    picks = choose(_material(videos, np.concatenate(own)), length_s, cast("Order", order))
    if not picks:
        raise ValidationError("These rallies are too short to make a reel of.")
    check_count(len(picks))
    return [Clip.of(videos[p.video].analysis.video_id, p.span.start_s, p.span.end_s) for p in picks]


def check_count(clips: int) -> None:
    if clips > MOST_CLIPS:
        raise ValidationError(f"A reel holds up to {MOST_CLIPS:,} clips, and this would have {clips:,}.")


def clip_for(video: Scored, span: Span) -> Clip:
    """The rallies that lie mostly in the span, with their lead-in and reaction; if none does, the span."""
    spans_s = video.spans_s[video.kept]
    shared_s = overlaps_s(spans_s, np.array([[span.start_s, span.end_s]]))[:, 0]
    scores = np.where(shared_s > np.diff(spans_s)[:, 0] / 2, 1.0, np.nan)
    if picks := choose(_material([video], scores), None):
        span = Span(picks[0].span.start_s, picks[-1].span.end_s)
    return Clip.of(video.analysis.video_id, span.start_s, min(span.end_s, video.analysis.duration_s))


def unseen_part(clip: Clip, others: Sequence[Clip]) -> Clip | None:
    """Less the edges that the others show, so that nothing comes twice. None if they show most of it."""
    start_s, end_s, shared_s = clip.start_s, clip.end_s, 0.0
    for other in others:
        if other.video == clip.video and other.start_s < clip.end_s and clip.start_s < other.end_s:
            shared_s += min(other.end_s, clip.end_s) - max(other.start_s, clip.start_s)
            if other.start_s + other.end_s < clip.start_s + clip.end_s:
                start_s = max(start_s, other.end_s)
            else:
                end_s = min(end_s, other.start_s)
    is_new = shared_s <= _NEW_SHARE * clip.length_s and start_s < end_s
    return clip._replace(start_s=start_s, end_s=end_s) if is_new else None


def next_best(found: Matching, held: Sequence[Clip], count: int) -> list[Clip]:
    """The best rallies or moments of the filter that the reel lacks."""
    videos, own = zip(*_by_video(_wanted(found)), strict=True)
    spans_s: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for clip in held:
        spans_s[clip.video].append((clip.start_s, clip.end_s))
    shown = np.concatenate([_within(video, spans_s.get(str(video.analysis.video_id))) for video in videos])
    # Some prove to be mostly in the reel, under the lead-in or the reaction of another.
    picks = engine.next_best(_material(videos, np.concatenate(own)), shown, 2 * count)
    clips = (clip_for(videos[pick.video], pick.span) for pick in picks)
    return list(islice((clip for clip in clips if unseen_part(clip, held)), count))


def _within(video: Scored, spans_s: Sequence[tuple[float, float]] | None) -> NDArray[np.bool_]:
    """Which of its rallies have their middle in one of the spans."""
    if not spans_s:
        return np.zeros(len(video.kept), bool)
    middles_s, (starts_s, ends_s) = video.spans_s[video.kept].mean(axis=1, keepdims=True), np.array(spans_s).T
    return np.asarray(((starts_s <= middles_s) & (middles_s < ends_s)).any(axis=1))


def _wanted(found: Matching) -> Matching:
    """Less those marked "not for me", unless the filter gives no others. One might else fill a gap."""
    unwanted = (rally for rally, mark in found.history.marks.items() if not mark.satisfying)
    indices = found.indices[~np.isin(found.indices, found.rallies.indices(unwanted))]
    return replace(found, indices=indices) if len(indices) else found


def _by_video(found: Matching) -> list[tuple[Scored, Floats]]:
    """The videos that the filter found something in. A rally that it left out has no score."""
    scores = np.full(len(found.scores), np.nan)
    scores[found.indices] = found.scores[found.indices]
    videos = found.rallies.videos
    edges = np.cumsum([0, *(len(video.kept) for video in videos)])
    holding = np.flatnonzero(np.diff(np.flatnonzero(np.isfinite(scores)).searchsorted(edges)))
    return [(videos[at], scores[edges[at] : edges[at + 1]]) for at in holding.tolist()]


def _material(videos: Sequence[Scored], scores: Floats) -> Material:
    has_moments = any(video.assessment.general for video in videos)
    return Material(
        np.vstack([video.playback_s for video in videos]),
        scores,
        np.repeat(np.arange(len(videos)), [len(video.kept) for video in videos]),
        _replayed_s(videos),
        np.vstack([video.signatures for video in videos]) if has_moments else None,
    )


def _replayed_s(videos: Sequence[Scored]) -> Floats:
    *firsts, count = np.cumsum([0, *(len(video.kept) for video in videos)])
    replays = np.vstack([video.replays for video in videos])
    indices = replays[:, 0].astype(int) + np.repeat(firsts, [len(video.replays) for video in videos])
    spans_s = np.full((count, 2), np.nan)
    np.fmin.at(spans_s[:, 0], indices, replays[:, 1])
    np.fmax.at(spans_s[:, 1], indices, replays[:, 2])
    return spans_s
