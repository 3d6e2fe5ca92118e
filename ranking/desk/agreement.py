"""What the agreement page shows."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import QueryDict

from accounts.models import User
from library.access import visible_videos
from library.models import Video
from ranking.blind import unfinished
from ranking.labels import Rater, Ratings, Said, names_of, raters_of, ratings_of
from ranking.models import Label
from reelrank.models.agreement import against_the_rest, alpha, scores_per_rally, spread
from reelrank.records import Floats

DISPUTED = 0.5
"""The least gap between two raters' scores. It is wider than that between neighbouring grades."""

_PAGE_SIZE = 12
_GRADE_NAMES = {score: name for name, score in Label.GRADES.items()}


def ratings_in_sight(user: User, videos: QuerySet[Video]) -> list[Ratings]:
    return ratings_of(videos.exclude(pk__in=unfinished(user)))


def agreement_state(user: User, query: QueryDict) -> dict[str, Any]:
    """`video` in the query narrows it to one. `videos`, `disputed` and `doubted` are page numbers."""
    videos = visible_videos(user)
    ratings = ratings_in_sight(user, videos)
    chosen = [each for each in ratings if str(each.analysis.video_id) == query.get("video")]
    ratings = chosen or ratings
    names = names_of(raters_of(ratings))
    tables = [each.scores(list(names)) for each in ratings]
    whole = np.hstack([np.empty((len(names), 0)), *tables])

    def paged(name: str, items: list[Any]) -> dict[str, Any]:
        others = urlencode({key: value for key, value in query.items() if key != name})
        page = Paginator(items, _PAGE_SIZE).get_page(query.get(name))
        return {"name": name, "page": page, "link": f"?{others}&{name}="}

    def rallies(name: str, weights: list[Floats], least: float) -> dict[str, Any]:
        found = [
            (weight[index], each, index)
            for each, weight in zip(ratings, weights, strict=True)
            for index in np.flatnonzero(weight >= least).tolist()
        ]
        listed = paged(name, sorted(found, key=lambda rally: -rally[0]))
        return listed | {"rows": [_rally(each, index, names) for _, each, index in listed["page"]]}

    shared = [pair for pair in zip(ratings, tables, strict=True) if (scores_per_rally(pair[1]) > 1).any()]
    by_video = paged("videos", shared[::-1])
    by_video["rows"] = [{"video": each.analysis.video, **_figures(table)} for each, table in by_video["page"]]
    return {
        "chosen": chosen[0].analysis.video if chosen else None,
        "withheld": videos.filter(pk__in=unfinished(user)).order_by("created"),
        "overall": _figures(whole) if shared else None,
        "raters": [
            {"name": name, "scored": scored, **_known(asdict(against_the_rest(tables, at)))}
            for at, name in enumerate(names.values())
            if (scored := int(np.isfinite(whole[at]).sum()))
        ],
        "by_video": by_video,
        "least_disputed": DISPUTED,
        "disputed": rallies("disputed", list(map(spread, tables)), DISPUTED),
        # Those that most raters reject come first.
        "doubted": rallies("doubted", [_doubted(each) + each.no_rally for each in ratings], 1),
        "rejected": sum(int(each.no_rally.sum()) for each in ratings),
    }


def _figures(table: Floats) -> dict[str, Any]:
    return _known(
        {
            "alpha": alpha(table),
            "raters": int(np.isfinite(table).any(axis=1).sum()),
            "shared": int((scores_per_rally(table) > 1).sum()),
            "disputed": int((spread(table) >= DISPUTED).sum()),
        }
    )


def _known(figures: Mapping[str, float]) -> dict[str, float | None]:
    return {name: None if math.isnan(figure) else figure for name, figure in figures.items()}


def _doubted(ratings: Ratings) -> Floats:
    """1 where anyone said "not a rally"."""
    doubted = np.zeros(ratings.analysis.count)
    for own in ratings.words.values():
        doubted[[index for index, word in own.items() if word.kind == Label.Kind.NO_RALLY]] = 1
    return doubted


def _rally(ratings: Ratings, index: int, names: Mapping[Rater, str]) -> dict[str, Any]:
    row = ratings.analysis.kept[index]
    words = ((name, ratings.words.get(rater, {}).get(index)) for rater, name in names.items())
    return {
        "analysis": ratings.analysis,
        "row": row,
        **{key: ratings.analysis.rallies[row][key] for key in ("span", "playback")},
        "words": [(name, _worded(word)) for name, word in words if word and word.judges],
    }


def _worded(word: Said) -> str:
    if word.score is None:
        return "not a rally"
    number = str(round(word.score, 2))
    return _GRADE_NAMES.get(word.score, number) if word.kind == Label.Kind.GRADE else number
