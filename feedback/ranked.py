"""One match as one viewer sees it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from accounts.models import User
from feedback import timeline
from feedback.log import Sheet
from feedback.profile import Profile, profile_on
from library.models import Analysis
from ranking.live_model import LiveModel, live_model
from reelrank.records import SUBSPACES, Floats
from reelrank.taste.taste import shortlist

_BAR_TOPS_PX = ("7", "24", "41")  # beside a card's three labels


@dataclass(frozen=True)
class Ranked:
    model: LiveModel
    profile: Profile
    sheet: Sheet
    subspaces: Floats
    scores: Floats
    passing: list[int]
    next_best: list[int]


def rank_for(user: User, analysis: Analysis) -> Ranked:
    model = live_model()
    profile, sheet, assessment = profile_on(user, model, analysis)
    scores = profile.taste.score(assessment)
    passing, next_best = shortlist(scores, profile.taste.m, profile.taste.conf)
    return Ranked(model, profile, sheet, assessment.subspaces, scores, passing, next_best)


def list_state(user: User, analysis: Analysis) -> dict[str, Any]:
    """What the match page's list, timeline and round bar are drawn from."""
    ranked = rank_for(user, analysis)
    sheet = ranked.sheet
    places = np.argsort(np.argsort(-ranked.scores, kind="stable")) + 1
    # Rounded down, so that no rally under the divider shows a score that would pass.
    scores = (np.floor(ranked.scores * 100 + 1e-9) / 100).tolist()
    spans_s, duration_s = sheet.spans_s, analysis.duration_s
    satisfying = [row for row, mark in sheet.marks.items() if mark]

    def card(row: int) -> dict[str, Any]:
        start_s, end_s = spans_s[row].tolist()
        shares = ["" if math.isnan(score) else f"{score:.0%}" for score in ranked.subspaces[row].tolist()]
        return {
            "row": str(row),  # text, which a template places much faster than a number
            "place": str(places[row]),
            "start_s": start_s,
            "length": f"{end_s - start_s:.0f}",
            "score": f"{scores[row]:.2f}",
            "parts": list(zip(SUBSPACES, shares, _BAR_TOPS_PX, strict=True)),
            "mark": sheet.marks.get(row),
        }

    last = next(
        (each for each in reversed(ranked.profile.rounds) if each.video_id == analysis.video_id), None
    )
    return {
        "model": ranked.model,
        "taste": ranked.profile.taste,
        "passing": list(map(card, ranked.passing)),
        "next_best": list(map(card, ranked.next_best)),
        "standing": {
            "scores": scores,
            "places": places.tolist(),
            "marks": sheet.marks,
            "listed": ranked.passing + ranked.next_best,
        },
        "curve": timeline.highlight_curve(spans_s, ranked.scores, duration_s),
        "bars": {
            "all": timeline.bars(spans_s, duration_s),
            "top": timeline.bars(spans_s[ranked.passing], duration_s),
            "liked": timeline.bars(spans_s[satisfying], duration_s),
        },
        "round_number": sheet.rounds + 1,
        "last_round": last,
        "satisfying": len(satisfying),
        "may_submit": bool(sheet.marked) or any(mark is not None for mark in sheet.marks.values()),
    }
