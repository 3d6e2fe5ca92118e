"""The list that a session shows now: on one match, across the library, or in the taste test."""

from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias
from uuid import UUID

import numpy as np
from django.http import Http404
from numpy.typing import NDArray

from feedback.forms import MOST_LISTED
from feedback.history import History
from feedback.models import Profile
from feedback.moments import Top, top_of
from feedback.replay import history_in
from feedback.sessions import TEST, Place, Session
from library.access import visible_video_ids
from ranking.blind import Unfinished, unfinished_ids
from ranking.live_model import PRIOR, LiveModel, Serving, live_model
from ranking.snapshot import Stack, snapshot
from reelrank.records import MODES, Floats

TEST_S = 60
_OUTLASTING = 20
"""Of a round's marks, so many of the latest go on travelling with the next round's lists."""

Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Listing:
    """Rallies are named by their index in `rallies`."""

    profile: Profile
    model: LiveModel
    history: History
    session: Session
    rallies: Stack
    scores: Floats
    among: Mask
    """Those that this round may list."""

    passing: list[int]
    next_best: list[int]
    merged: dict[int, range]
    """The segments of each moment that has several."""

    seen: list[int]
    """Across the library, those that were played or marked in this round, latest first."""

    visible: Mask
    """Those that the viewer may see, watched or not."""

    video_ids: frozenset[UUID]
    """The videos that those come from."""

    @property
    def servings(self) -> list[Serving]:
        """The models behind the videos that the viewer may see here."""
        modes = self.rallies.sight(self.video_ids).modes
        return list(dict.fromkeys(self.model.of(mode) for mode in MODES if mode in modes)) or [PRIOR]

    @property
    def scene_sources(self) -> list[str]:
        """What the live scene models learned from. A match's page names its own."""
        if self.session.place.video_id or self.rallies.assessment.scene is None:
            return []
        return sorted({each.learned_from for each in self.model.scenes.values()} - {""})

    def holdable(self) -> list[int]:
        """Across the library, the watched rallies whose cards an open page may still show.

        It keeps this round's where they were met, and one that plays outlasts the end of its round.
        """
        if self.session.place.video_id:
            return []
        ended = (each.marks for each in reversed(self.history.rounds) if each.place == self.session.place)
        marked = (rally for rally in reversed(list(next(ended, ()))) if rally in self.history.marks)
        earlier = self.rallies.indices(islice(marked, _OUTLASTING))
        return (self.seen + [index for index in earlier if self.visible[index]])[:MOST_LISTED]

    def of_round(self) -> tuple[list[int], list[int]]:
        """The list that RA is measured on, and the rest of what the round showed."""
        settings = self.session.settings
        if self.session.place == TEST:
            return [], self.passing
        passing, next_best, _ = top_of(self.rallies, self.scores, self.among, self.history, self.session)
        if not settings.at_once:
            return passing, next_best
        # A "not for me" has sunk off the list by now, and must still count against it.
        marked = set(self.rallies.indices(self.history.open_marks(self.session)))
        marked = {index for index in marked if self.among[index]}
        others = [index for index in passing if index not in marked][: max(settings.m - len(marked), 0)]
        shown = sorted(marked.union(others), key=lambda index: (-self.scores[index], index))
        return shown, [index for index in passing + next_best if index not in shown]


def listing(profile: Profile, place: Place) -> Listing:
    """For a match, the caller has checked that the profile's user may see it."""
    if place.video_id in (hidden := unfinished_ids(profile.user)):
        raise Unfinished
    library = snapshot(live_model())
    history = history_in(profile, library)
    session = history.session(place)
    if place.video_id:
        if not (video := library.video(place.video_id)):
            raise Http404
        rallies, video_ids = Stack([video], video.assessment), frozenset([place.video_id])
        visible = np.ones(len(video.kept), bool)
    else:
        rallies, video_ids = library.stack, visible_video_ids(profile.user)
        video_ids = video_ids - hidden if hidden else video_ids
        visible = rallies.sight(video_ids).rallies
    unwatched = among = visible
    seen: list[int] = []
    if not place.video_id:
        unwatched, among, seen = _less_watched(visible, rallies, history, session)

    scores = history.taste.score(rallies.assessment)
    if place == TEST:
        # Chosen by the taste from before the first answer, so that the test stays as it is until its end.
        taste = history.before_test or history.taste
        lists = Top(taste.most_telling(rallies.assessment, rallies.lengths_s, TEST_S, among), [], {})
    else:
        lists = top_of(rallies, scores, unwatched, history, session)
    return Listing(
        profile, library.model, history, session, rallies, scores, among, *lists, seen, visible, video_ids
    )


def _less_watched(
    visible: Mask, rallies: Stack, history: History, session: Session
) -> tuple[Mask, Mask, list[int]]:
    """The unwatched; those and the ones seen in this round; and the latter alone, latest first."""
    seen = rallies.indices(rally for rally in reversed(list(session.seen)) if rally in history.watched)
    seen = [index for index in seen if visible[index]]
    unwatched = visible.copy()
    unwatched[rallies.indices(history.watched)] = False
    among = unwatched.copy()
    among[seen] = True
    return unwatched, among, seen
