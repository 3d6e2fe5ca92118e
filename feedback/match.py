"""One match as one viewer sees it: the list, and where every rally stands."""

from typing import Any
from uuid import UUID

import numpy as np

from accounts.models import User
from feedback.cards import list_state, shown_scores
from feedback.lists import Listing, listing
from feedback.log import active_profile
from feedback.sessions import on_match


def match_state(user: User, video_id: UUID) -> dict[str, Any]:
    ranked = listing(active_profile(user), on_match(video_id))
    (video,), scores, marks = ranked.rallies.videos, ranked.scores, ranked.history.marks

    def by_row(values: list[Any]) -> list[Any]:
        return [None if index is None else values[index] for index in video.indices]

    state = list_state(ranked)
    state["standing"] |= {
        "analysis": str(video.analysis.id),
        "scores": by_row(shown_scores(scores)),
        "places": by_row(_places(ranked)),
        "marks": {
            row: mark.satisfying for row in video.kept.tolist() if (mark := marks.get((video_id, row)))
        },
    }
    return state


def _places(ranked: Listing) -> list[int]:
    """The list is numbered without gaps, so the segments of a listed moment share one place."""
    places = np.zeros(len(ranked.scores), int)
    listed = ranked.passing + ranked.next_best
    for place, index in enumerate(listed, 1):
        places[ranked.merged.get(index, index)] = place
    places[listed] = np.arange(len(listed)) + 1
    order = np.argsort(-ranked.scores, kind="stable")
    rest = order[places[order] == 0]
    places[rest] = np.arange(len(rest)) + len(listed) + 1
    return list(places.tolist())
