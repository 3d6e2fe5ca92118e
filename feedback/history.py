"""What a profile's log comes to: its taste, its marks and its sessions. Each line moves it on."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Self
from uuid import UUID

from feedback.log import Line
from feedback.models import Entry
from feedback.sessions import TEST, Mark, PastRound, Place, Session, Settings, on_match
from ranking.snapshot import Rally, Snapshot
from reelrank.models.ranker import Ranker
from reelrank.taste.rounds import Feedback
from reelrank.taste.taste import Taste

_OF_A_SESSION = ("m", "conf", "thres")


class History:
    """Other threads may be using one, so only a fresh `copy` reads on."""

    taste: Taste
    settings: Settings
    """What a session begins with."""

    marks: dict[Rally, Mark]
    """The mark that stands on each rally, left out or not. It stays from round to round."""

    watched: dict[Rally, bool]
    """Every rally that was played or bears a mark, and whether it was played."""

    rounds: tuple[PastRound, ...]
    before_test: Taste | None
    """The taste that the open taste test chose its rallies by."""

    reset_id: UUID | None = None
    weights_id: UUID | None

    def __init__(self, ranker: Ranker, settings: Settings, with_weights: bool) -> None:
        self._ranker, self.settings, self._with_weights = ranker, settings, with_weights
        self._clear()

    def _clear(self) -> None:
        self.taste = Taste(self._ranker, self.settings.method)
        self.marks, self.watched, self.rounds = {}, {}, ()
        self.before_test = self.weights_id = None
        self._open: dict[Place, Session] = {}
        self._closed: tuple[Session, ...] = ()

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.taste, twin._open = self.taste.copy(), self._open.copy()
        twin.marks, twin.watched = self.marks.copy(), self.watched.copy()
        return twin

    @property
    def sessions(self) -> tuple[Session, ...]:
        return (*self._closed, *self._open.values())

    def session(self, place: Place) -> Session:
        """The one that is open there."""
        return self._open.get(place) or Session(place, self.settings)

    def open_marks(self, session: Session) -> dict[Rally, Mark]:
        """Those that stand on the rallies marked in its open round."""
        marked = (rally for rally in session.seen if rally in session.marked)
        return {rally: self.marks[rally] for rally in marked if rally in self.marks}

    def read(self, line: Line, library: Snapshot) -> None:
        match line.kind:
            case Entry.Kind.MARK | Entry.Kind.PLAY:
                self._see(line, library)
            case Entry.Kind.ROUND:
                self._end_round(line, library)
            case Entry.Kind.SESSION:
                self._begin_session(line)
            case Entry.Kind.SETTINGS:
                self._change_settings(line)
            case Entry.Kind.WEIGHTS:
                self.taste.set_weights(line.value["weights"])
                self.weights_id = line.client_id
            case Entry.Kind.RESET:
                self._clear()
                self.reset_id = line.client_id

    def _see(self, line: Line, library: Snapshot) -> None:
        if not (line.video_id and (video := library.video(line.video_id))):
            return
        session = self.session(place_of(line))
        if session.place == TEST and not session.entries:
            self.before_test = self.taste.copy()
        seen, marked, last_mark = session.seen, session.marked, session.last_mark
        if (row := video.row_at(line.start_s, line.end_s)) is not None:
            rally, played = (line.video_id, row), line.kind == Entry.Kind.PLAY
            seen = dict(seen)
            seen[rally] = seen.pop(rally, False) or played
            self.watched[rally] = played or self.watched.get(rally, False)
            if not played:
                satisfying, marked, last_mark = line.value["satisfying"], marked | {rally}, line.client_id
                self._mark(rally, Mark(satisfying, line.client_id))
                if self.settings.at_once and (index := video.indices[row]) is not None:
                    self.taste.mark(video.assessment, {index: satisfying})
        entries = (*session.entries, line.client_id)
        self._open[session.place] = session._replace(
            seen=seen, marked=marked, last_mark=last_mark, entries=entries, used=line.created
        )

    def _mark(self, rally: Rally, mark: Mark) -> None:
        if mark.satisfying is not None:
            self.marks[rally] = mark
            return
        self.marks.pop(rally, None)
        if not self.watched[rally]:
            del self.watched[rally]

    def _end_round(self, line: Line, library: Snapshot) -> None:
        session = self.session(place_of(line))
        if not any(map(library.video, {*videos_of(line), *(video_id for video_id, _ in session.seen)})):
            return
        shown = _rallies(line, line.value["passing"], library)
        listed = list(dict.fromkeys(shown + _rallies(line, line.value["next_best"], library)))
        # A mark from an earlier round still counts while its rally is on the list.
        told = [rally for rally in session.seen if rally in session.marked]
        told += [rally for rally in listed if rally in self.marks and rally not in session.marked]
        marks = {rally: self.marks[rally] for rally in told if rally in self.marks}
        # In the test a rally is left unmarked by "Skip", which is no verdict.
        played = [rally for rally, was_played in session.seen.items() if was_played and session.place != TEST]

        self.taste.conf, self.taste.thres = session.settings.conf, session.settings.thres
        feedback = list(_by_video(library, told, marks, played, shown))
        result = self.taste.end_round(feedback, session=(session.place, session.number))
        ended = PastRound(
            id=line.client_id,
            place=session.place,
            session=session.number,
            number=len(session.rounds) + 1,
            ended=line.created,
            settings=session.settings,
            listed=tuple(listed),
            marks=marks,
            entries=session.entries,
            shown=len(shown),
            satisfied=sum(bool(marks[rally].satisfying) for rally in shown if rally in marks),
            ra=result.ra,
            converged=result.converged,
            weights=self.taste.weights if self._with_weights else None,
        )
        self.rounds += (ended,)
        rounds = (*session.rounds, ended)
        self._open[session.place] = Session(
            session.place, session.settings, session.number, rounds, line.created
        )
        if session.place == TEST:
            self.before_test = None

    def _begin_session(self, line: Line) -> None:
        """What was marked since the last round goes into the new session's first."""
        if (session := self.session(place_of(line))).rounds:
            self._closed += (Session(*session[:5]),)
            self._open[session.place] = session._replace(
                number=session.number + 1, rounds=(), used=line.created
            )

    def _change_settings(self, line: Line) -> None:
        """A change in one session leaves the others that have begun as they are."""
        changes = {name: line.value[name] for name in _OF_A_SESSION if name in line.value}
        self.settings = self.settings._replace(**changes)
        for place in [place_of(line)] if line.scope else self._open:
            session = self.session(place)
            self._open[place] = session._replace(settings=session.settings._replace(**changes))


def place_of(line: Line) -> Place:
    if line.scope != Entry.Scope.MATCH:
        return Place(line.scope)
    return on_match(line.video_id or UUID(line.value["video"]))


def videos_of(line: Line) -> set[UUID]:
    """Those whose analyses the line's meaning depends on."""
    if line.video_id:
        return {line.video_id}
    if line.kind != Entry.Kind.ROUND:
        return set()
    return {UUID(video_id) for video_id, _, _ in line.value["passing"] + line.value["next_best"]}


def _rallies(line: Line, spans: Iterable[Any], library: Snapshot) -> list[Rally]:
    """The rallies that a round's spans fall on. A span that falls on none, or on one left out, waits."""
    found = []
    for *named, start_s, end_s in spans:
        video_id = line.video_id or UUID(named[0])
        video = library.video(video_id)
        if video and (row := video.row_at(start_s, end_s)) is not None and video.indices[row] is not None:
            found.append((video_id, row))
    return list(dict.fromkeys(found))


def _by_video(
    library: Snapshot, told: list[Rally], marks: dict[Rally, Mark], played: list[Rally], shown: list[Rally]
) -> Iterator[Feedback]:
    rows: defaultdict[UUID, tuple[list[int], ...]] = defaultdict(lambda: ([], [], []))
    for part, rallies in enumerate((told, played, shown)):
        for video_id, row in rallies:
            rows[video_id][part].append(row)
    for video_id, (own_told, *others) in rows.items():
        if video := library.video(video_id):
            said = {
                index: marks[video_id, row].satisfying if (video_id, row) in marks else None
                for row in own_told
                if (index := video.indices[row]) is not None
            }
            kept = [[index for row in part if (index := video.indices[row]) is not None] for part in others]
            yield Feedback(video.assessment, said, *kept)
