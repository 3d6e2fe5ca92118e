"""The rallies that an address asks for, of those that its user may see."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

import numpy as np
from django.http import QueryDict
from numpy.typing import NDArray

from accounts.models import User
from feedback.browse.form import BY_WORDS, IN_TIME, RallyFilter
from feedback.browse.measures import MEASURES, SCORE, values_of
from feedback.cards import shown_scores
from feedback.history import History
from feedback.log import active_profile
from feedback.models import Profile
from feedback.replay import history_in
from library.access import visible_video_ids
from library.notes.reading import Mask, RallyNotes, Remark, Said, VideoNotes, notes_on, said_on
from library.shelf import names
from library.words.searching import Found, search
from ranking.blind import unfinished_ids
from ranking.live_model import LiveModel, live_model
from ranking.scored import Scored
from ranking.snapshot import Rally, Stack, snapshot
from reelrank.records import Floats

Notes = TypeVar("Notes", bound=Said | VideoNotes)


@dataclass(frozen=True, eq=False)
class Scope:
    """The videos that a filter looks in. Rallies go by their index in `rallies`, which may hold more."""

    rallies: Stack
    video_ids: frozenset[UUID]

    @cached_property
    def visible(self) -> Mask:
        return self.rallies.within(self.video_ids)

    @cached_property
    def videos(self) -> list[Scored]:
        return [each for each in self.rallies.videos if each.analysis.video_id in self.video_ids]

    @cached_property
    def said(self) -> dict[UUID, Said]:
        return said_on({each.analysis: each for each in self.videos})

    def notes(self, videos: Iterable[Scored]) -> dict[UUID, VideoNotes]:
        return notes_on({each.analysis: each for each in videos}, self.said)

    def spread(self, values: NDArray[Any], elsewhere: Any) -> NDArray[Any]:
        """From the rallies of these videos, end to end, to all indices."""
        spread = np.full(len(self.visible), elsewhere)
        spread[self.visible] = values
        return spread

    def noted(self, notes: Mapping[UUID, Notes], by_row: Callable[[Notes], Mask]) -> Mask:
        parts: list[Mask] = [by_row(notes[each.analysis.video_id])[each.kept] for each in self.videos]
        return self.spread(np.concatenate([np.empty(0, bool), *parts]), False)

    def holding(self, rallies: Iterable[Rally]) -> Mask:
        found = np.zeros(len(self.visible), bool)
        found[self.rallies.indices(rallies)] = True
        return found


@dataclass(frozen=True, eq=False)
class Matching:
    filter: RallyFilter
    profile: Profile
    model: LiveModel
    history: History
    scope: Scope
    scores: Floats
    """By the user's own taste, for every index. Only those in the scope may be shown."""

    indices: NDArray[np.int_]
    """Of the rallies that match, in order."""

    withheld: int
    """How many videos are left out until the user has finished scoring them."""

    words: Found | None = None
    """What a search by words came to, by index."""

    @property
    def pending(self) -> bool:
        return self.words is not None and self.words.state == "pending"

    @property
    def rallies(self) -> Stack:
        return self.scope.rallies

    @property
    def in_words(self) -> str:
        return self.filter.in_words

    def values(self, name: str) -> Floats:
        """Of one of `MEASURES`, for every index."""
        return self.scores if name == SCORE else values_of(self.rallies, name)

    def notes(self, indices: Iterable[int]) -> list[RallyNotes]:
        places = list(map(self.rallies.locate, indices))
        notes, reader_id = self.scope.notes(video for video, _ in places), self.profile.user_id
        return [notes[video.analysis.video_id].of(int(video.kept[own]), reader_id) for video, own in places]

    def players(self) -> list[str]:
        """Whoever plays in a rally that matches, in the order of the alphabet."""
        found = np.zeros(len(self.scores), bool)
        found[self.indices] = True
        videos = self.scope.videos
        parts = np.split(found[self.scope.visible], np.cumsum([len(each.kept) for each in videos]))
        return names.usual_spellings(
            name
            for video, own in zip(videos, parts, strict=False)
            for name in self.scope.said[video.analysis.video_id].players_in(video.kept[own])
        )


def matching(user: User, query: QueryDict) -> Matching:
    """Raises a `ValidationError` that names each value that cannot be used. Other keys are ignored."""
    asked = RallyFilter(user, query)
    asked.checked()
    library, profile = snapshot(live_model()), active_profile(user)
    video_ids, hidden = visible_video_ids(user), unfinished_ids(user)
    if asked.videos.pairs:
        video_ids = video_ids.intersection(asked.videos.videos.values_list("id", flat=True))
    withheld = len((video_ids & hidden).intersection(library.revisions))
    video_ids -= hidden

    if len(asked.videos.cleaned_data["video"]) == 1 and (video := next(map(library.video, video_ids), None)):
        rallies = Stack([video], video.assessment)  # with the scores of its own page
    else:
        rallies = library.stack
    history, scope = history_in(profile, library), Scope(rallies, video_ids)
    scores = history.taste.score(rallies.assessment)
    found = Matching(asked, profile, library.model, history, scope, scores, np.empty(0, int), withheld)
    if phrase := asked.cleaned_data["words"]:
        found = replace(found, words=_searched(user, phrase, scope))
    passing = np.logical_and.reduce(
        [scope.visible, *_by_measures(found), *_by_marks(found), *_by_notes(found)]
    )
    if found.words:
        passing &= ~np.isnan(found.words.similarity)
    return replace(found, indices=_ordered(found, np.flatnonzero(passing)))


def _searched(user: User, phrase: str, scope: Scope) -> Found:
    found = search(user, phrase, {each.analysis.video_id: each.spans_s[each.kept] for each in scope.videos})
    similarity, moments_s = (scope.spread(each, np.nan) for each in (found.similarity, found.moments_s))
    return replace(found, similarity=similarity, moments_s=moments_s)


def _by_measures(found: Matching) -> Iterator[Mask]:
    """Values count as they are shown, so a rally of "10.0 s" is at least 10 s long. NaN passes no bound."""
    for name, measure in MEASURES.items():
        least, most = found.filter.bounds(name)
        if least is None and most is None:
            continue
        values = found.values(name)
        shown = np.array(shown_scores(values)) if name == SCORE else measure.shown(values)
        yield (shown >= (-np.inf if least is None else least)) & (shown <= (np.inf if most is None else most))


def _by_marks(found: Matching) -> Iterator[Mask]:
    asked, history, scope = found.filter.cleaned_data, found.history, found.scope
    if asked["mark"] == "none":
        yield ~scope.holding(history.marks)
    elif asked["mark"]:
        wanted = asked["mark"] == "satisfying"
        yield scope.holding(rally for rally, mark in history.marks.items() if mark.satisfying == wanted)
    if asked["watched"]:
        yield scope.holding(history.watched) == (asked["watched"] == "yes")


def _by_notes(found: Matching) -> Iterator[Mask]:
    asked, scope = found.filter.cleaned_data, found.scope

    def remarked(wanted: Callable[[Remark], bool]) -> Mask:
        return scope.noted(scope.said, lambda said: said.remarked(found.profile.user_id, wanted))

    if asked["playing"]:
        yield scope.noted(scope.said, lambda said: said.side_of(asked["playing"]) > 0)
    if asked["won_by"]:
        yield scope.noted(scope.notes(scope.videos), lambda notes: notes.won_by(asked["won_by"]))
    if asked["not_lost_by"]:
        yield scope.noted(scope.notes(scope.videos), lambda notes: notes.not_lost_by(asked["not_lost_by"]))
    if tag := names.key(asked["rally_tag"]):
        yield remarked(lambda each: tag in map(names.key, each.tags))
    if asked["note"]:
        # Punctuation alone is looked for as it is.
        words = names.plain(asked["note"]).split() or [asked["note"]]
        yield remarked(lambda each: each.says(words))


def _ordered(found: Matching, indices: NDArray[np.int_]) -> NDArray[np.int_]:
    """Ties are in match order, and what is not measured comes last."""
    order = found.filter.order
    if order == IN_TIME:
        return indices
    if order == BY_WORDS and found.words:
        return indices[np.argsort(-found.words.similarity[indices], kind="stable")]
    values = found.values(order.removeprefix("-"))[indices]
    return indices[np.argsort(-values if order.startswith("-") else values, kind="stable")]
