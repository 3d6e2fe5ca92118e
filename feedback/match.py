"""One match as one viewer sees it: the list, and where every rally stands."""

from typing import Any

import numpy as np

from accounts.models import User
from feedback import log, timeline
from feedback.cards import list_state, shown_scores
from feedback.lists import listing
from feedback.sessions import on_match
from library import observations
from library.access import manages
from library.models import Video
from library.stretches import spans_of


def match_state(user: User, match: Video) -> dict[str, Any]:
    analysis = match.analysis
    ranked = listing(log.active_profile(user), on_match(analysis.video_id))
    (video,), scores = ranked.rallies.videos, ranked.scores
    spans_s, duration_s = video.spans_s[video.kept], video.analysis.duration_s
    left_out_s, all_marks = spans_of(video.analysis.stretches), ranked.history.marks
    marks = {
        row: mark.satisfying
        for row in video.kept.tolist()
        if (mark := all_marks.get((analysis.video_id, row)))
    }

    def by_row(values: list[Any]) -> list[Any]:
        return [None if index is None else values[index] for index in video.indices]

    state = list_state(ranked)
    state["standing"] |= {
        "scores": by_row(shown_scores(scores)),
        "places": by_row((np.argsort(np.argsort(-scores, kind="stable")) + 1).tolist()),
        "marks": marks,
    }
    return {
        **state,
        "video": match,
        "analysis": analysis,
        "manages": manages(user, match.collection),
        "listable": len(scores) > 0,
        "window_s": observations.WINDOW_S,
        "curve": timeline.highlight_curve(spans_s, scores, left_out_s, duration_s),
        "bars": {
            "all": timeline.bars(spans_s, duration_s),
            "left_out": timeline.bars(left_out_s, duration_s),
            "top": timeline.bars(spans_s[ranked.passing], duration_s),
            "liked": timeline.bars(video.spans_s[[row for row, mark in marks.items() if mark]], duration_s),
        },
    }
