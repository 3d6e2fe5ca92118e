"""The page of all rallies. Its list and player are those of For you, and so is the session of its marks."""

from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import QueryDict

from accounts import push
from accounts.live import LivePage
from accounts.models import User
from feedback.browse.filters import Matching, matching
from feedback.browse.form import RallyFilter
from feedback.browse.measures import MEASURES, SCORE
from feedback.cards import list_state
from feedback.lists import Listing
from feedback.sessions import LIBRARY, rally_url
from library.models import Analysis
from library.notes import reading
from library.shelf import names
from library.words import searching

PAGE_SIZE = 60
_HELD = 20
_AFTER_MOMENT_S = 1.5


class _PageOfRallies(Listing):
    def holdable(self) -> list[int]:
        """A card that is marked or played may no longer match, and yet stays while it is in use."""
        latest = self.rallies.indices(islice(reversed(list(self.session.seen)), _HELD))
        return self.passing + [index for index in latest if self.visible[index]]


class RalliesPage(LivePage):
    template = "feedback/browse/rallies.html"
    regions = {
        "intro": "feedback/browse/asked.html",
        "known": "feedback/browse/known.html",
        "list_head": "feedback/browse/list_head.html",
        "no_rallies": "feedback/browse/none.html",
        "round": "feedback/browse/foot.html",
        "standing": "feedback/parts/standing.html",
        "sight": "feedback/parts/sight.html",
    }

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.MODEL, push.LIBRARY, reading.TOPIC, searching.TOPIC]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        query = _without(query, *(key for key in query if not "".join(query.getlist(key)).strip()))
        state = {"query": query, "words_on": searching.is_on(), "entries_url": LIBRARY.entries_url}
        try:
            found = matching(user, query)
        except ValidationError as error:
            return state | {"asked": RallyFilter(user, query), "causes": error.messages}
        page = Paginator(range(len(found.indices)), PAGE_SIZE).get_page(query.get("page"))
        notes, whole = found.scope.said.values(), _without(query, "page")
        return (
            state
            | _list_of(found, found.indices[list(page)].tolist())
            | {
                "asked": found.filter,
                "found": found,
                "page": page,
                "whole": whole.urlencode(),
                "conditions": [
                    (words, _without(whole, *keys).urlencode()) for keys, words in found.filter.conditions()
                ],
                "players": names.usual_spellings(name for each in notes for name in each.players),
                "tags": names.usual_spellings(tag for each in notes for tag in each.tags(user.pk)),
            }
        )


def _without(query: QueryDict, *keys: str) -> QueryDict:
    rest = query.copy()
    for key in keys:
        rest.pop(key, None)
    return rest


def listing_of(found: Matching, indices: list[int]) -> Listing:
    history, scope = found.history, found.scope
    return _PageOfRallies(
        profile=found.profile,
        model=found.model,
        history=history,
        session=history.session(LIBRARY),
        rallies=found.rallies,
        scores=found.scores,
        among=scope.visible,
        passing=indices,
        next_best=[],
        merged={},
        seen=[],
        visible=scope.visible,
        video_ids=scope.video_ids,
    )


def _list_of(found: Matching, indices: list[int]) -> dict[str, Any]:
    state = list_state(listing_of(found, indices))
    for index, card, notes in zip(indices, state["standing"]["cards"], found.notes(indices), strict=True):
        card["why"] = " · ".join(_facts(found, index, notes)) or card["why"]
        if found.words:
            card |= at_moment(found.rallies.locate(index)[0].analysis, card, found.words.moments_s[index])
    return state


def at_moment(analysis: Analysis, card: dict[str, Any], moment_s: float) -> dict[str, Any]:
    """The frame that matched may come after the rally, as a celebration does, and the card plays on to it."""
    (start_s, end_s), moment = card["playback"], (analysis.video_id, float(moment_s))
    end_s = max(end_s, min(moment[1] + _AFTER_MOMENT_S, analysis.duration_s))
    return {
        "picture": searching.picture_url(*moment),
        "url": rally_url(*moment),
        "playback": [start_s, end_s],
    }


def _facts(found: Matching, index: int, notes: reading.RallyNotes) -> list[str]:
    """The values that it is sorted and filtered by, and then what people have said of it."""
    asked = found.filter
    bounded = [name for name in MEASURES if asked.bounds(name) != (None, None)]
    used = dict.fromkeys([asked.order.removeprefix("-"), *bounded])
    facts = [
        MEASURES[name].found(found.values(name)[index]) for name in used if name in MEASURES.keys() - {SCORE}
    ]
    if notes.winner:
        facts.append(f"{' & '.join(notes.winners) or f'Side {notes.winner}'} won")
    return [*facts, *filter(None, [", ".join(notes.tags)]), *(text[:200] for text in notes.texts)]
