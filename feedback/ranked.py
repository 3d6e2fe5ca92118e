"""One match as one viewer sees it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.template.defaultfilters import pluralize

from accounts.models import User
from feedback import timeline
from feedback.log import Sheet
from feedback.profile import Profile, profile_on
from library.models import Analysis
from library.stretches import spans_of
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
    """These two have every row of the analysis, with NaN where it is left out."""

    passing: list[int]
    next_best: list[int]


def rank_for(user: User, analysis: Analysis) -> Ranked:
    model = live_model()
    profile, sheet, assessment = profile_on(user, model, analysis)
    taste, kept = profile.taste, analysis.kept
    scores, subspaces = (
        np.full(len(sheet.spans_s), np.nan),
        np.full((len(sheet.spans_s), len(SUBSPACES)), np.nan),
    )
    scores[kept], subspaces[kept] = taste.score(assessment), assessment.subspaces
    passing, next_best = (
        [kept[each] for each in part] for part in shortlist(scores[kept], taste.m, taste.conf)
    )
    return Ranked(model, profile, sheet, subspaces, scores, passing, next_best)


def list_state(user: User, analysis: Analysis) -> dict[str, Any]:
    """What the match page's list, timeline and round bar are drawn from."""
    ranked = rank_for(user, analysis)
    sheet, kept = ranked.sheet, analysis.kept
    places = np.argsort(np.argsort(-ranked.scores, kind="stable")) + 1  # NaN sorts last
    # Rounded down, so that no rally under the divider shows a score that would pass.
    scores = (np.floor(ranked.scores * 100 + 1e-9) / 100).tolist()
    spans_s, left_out_s, duration_s = sheet.spans_s, spans_of(analysis.stretches), analysis.duration_s
    marks = {row: sheet.marks[row] for row in kept if row in sheet.marks}
    satisfying = [row for row, mark in marks.items() if mark]

    def where_kept(values: list[Any]) -> list[Any]:
        return [None if math.isnan(score) else value for value, score in zip(values, scores, strict=True)]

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
            "mark": marks.get(row),
            "extras": _in_words(analysis.rallies[row]["extras"]),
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
            "scores": where_kept(scores),
            "places": where_kept(places.tolist()),
            "marks": marks,
            "listed": ranked.passing + ranked.next_best,
        },
        "curve": timeline.highlight_curve(spans_s[kept], ranked.scores[kept], left_out_s, duration_s),
        "bars": {
            "all": timeline.bars(spans_s[kept], duration_s),
            "left_out": timeline.bars(left_out_s, duration_s),
            "top": timeline.bars(spans_s[ranked.passing], duration_s),
            "liked": timeline.bars(spans_s[satisfying], duration_s),
        },
        "round_number": sheet.rounds + 1,
        "last_round": last,
        "satisfying": len(satisfying),
        "may_submit": any(row in sheet.marked or mark is not None for row, mark in marks.items()),
    }


def _in_words(extras: dict[str, float | None]) -> str:
    """The counts that a card has room for."""
    counts = {"stroke": extras["strokes"], "replay": extras["replays"]}
    return " · ".join(f"{count:.0f} {noun}{pluralize(count)}" for noun, count in counts.items() if count)
