"""What a profile's log comes to: its taste, its marks and its sessions. Each line moves it on."""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Self
from uuid import UUID

from feedback.lines import named_in, on_removed_videos, place_of, rallies_at, videos_of
from feedback.log import Line
from feedback.models import Entry
from feedback.sessions import TEST, Mark, PastRound, Place, Session, Settings
from ranking.live_model import LiveModel
from ranking.scored import Scored
from ranking.snapshot import Rally, Snapshot
from reelrank.models.ranker import Assessment
from reelrank.taste.rounds import Feedback
from reelrank.taste.taste import Taste

OF_A_PROFILE = ("method", "rerank")
_OF_A_SESSION = ("m", "conf", "thres")
_ON_A_RALLY = (Entry.Kind.MARK.value, Entry.Kind.PLAY.value)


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
    """The setting of the sliders that still bears on the weights."""

    def __init__(self, model: LiveModel, settings: Settings, with_weights: bool) -> None:
        self._model, self.settings, self._with_weights = model, settings, with_weights
        self._then = Settings()
        """The method and the time of re-ranking as they were at the line being read."""

        self._run: tuple[Assessment, dict[int, bool | None]] | None = None
        """Marks in a row on one video, which the taste is quicker to learn together. None between reads."""

        self._open: dict[Place, Session] = {}
        self._clear()

    def _clear(self) -> None:
        self.taste = Taste(self._model.ranker, self.settings.method, scene=self._model.with_scene)
        self.marks, self.watched, self.rounds = {}, {}, ()
        self.before_test = self.weights_id = None
        self._open = {place: Session(place, session.settings) for place, session in self._open.items()}
        self._closed: tuple[Session, ...] = ()
        self._unshared: set[Place] = set()
        """Where no copy of this history holds the same session."""

        self._waiting: dict[Rally, tuple[Assessment, int, bool | None]] = {}
        """Marks that the taste is told at their round's end."""

        self._bayes_ahead = False
        """Whether marks have counted at once that Algorithm 1 may not have seen."""

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.taste, twin._open, twin._waiting = self.taste.copy(), self._open.copy(), self._waiting.copy()
        twin.marks, twin.watched = self.marks.copy(), self.watched.copy()
        self._unshared, twin._unshared = set(), set()
        return twin

    @property
    def ranks_by_marks(self) -> bool:
        return bool(self.rounds) or any(rally not in self._waiting for rally in self.marks)

    def told_everything(self) -> Taste:
        """The taste with the marks that wait for their round's end, too."""
        taste = self.taste.copy()
        for video, index, satisfying in self._waiting.values():
            taste.mark(video, {index: satisfying})
        return taste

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

    def satisfied_by_video(self, shown: Iterable[tuple[Scored, int]]) -> dict[str, int]:
        """Kept with a round, since a video that is removed takes its marks with it."""
        rallies = ((video.analysis.video_id, int(video.kept[index])) for video, index in shown)
        return Counter(str(rally[0]) for rally in rallies if self._satisfies(rally))

    def read(self, lines: Iterable[Line], library: Snapshot) -> None:
        for line in lines:
            if line.kind in _ON_A_RALLY:
                self._see(line, library)
            else:
                self._end_run()
                self._steer(line, library)
        self._end_run()

    def _steer(self, line: Line, library: Snapshot) -> None:
        match line.kind:
            case Entry.Kind.ROUND:
                self._end_round(line, library)
            case Entry.Kind.SESSION:
                self._begin_session(line)
            case Entry.Kind.SETTINGS:
                self._change_settings(line)
                self._change_method(line, library)
            case Entry.Kind.WEIGHTS:
                self.taste.set_weights(line.value["weights"])
                self.weights_id, self._bayes_ahead = line.client_id, False
            case Entry.Kind.RESET:
                self._clear()
                self.reset_id = line.client_id

    def _satisfies(self, rally: Rally) -> bool:
        return rally in self.marks and bool(self.marks[rally].satisfying)

    def _changing(self, place: Place) -> Session:
        """The open session, to change in place. Copying it for each line would take quadratic time."""
        if place not in self._unshared:
            self._open[place] = self.session(place).copy()
            self._unshared.add(place)
        return self._open[place]

    def _see(self, line: Line, library: Snapshot) -> None:
        if not (line.video_id and (video := library.video(line.video_id))):
            return
        session = self._changing(place_of(line))
        if session.place == TEST and not session.entries:
            self._end_run()
            self.before_test = self.taste.copy()
        session.entries.append(line.client_id)
        session.used = line.created
        if (row := video.row_at(line.start_s, line.end_s)) is None:
            return
        rally, played = (video.analysis.video_id, row), line.kind == Entry.Kind.PLAY
        session.seen[rally] = session.seen.pop(rally, False) or played
        self.watched[rally] = played or self.watched.get(rally, False)
        if played:
            return
        satisfying, session.last_mark = line.value["satisfying"], line.client_id
        session.marked.add(rally)
        self._mark(rally, Mark(satisfying, line.client_id))
        if (index := video.indices[row]) is None:
            return
        if self._then.at_once:
            self._tell(video.assessment, index, satisfying)
        else:
            self._waiting.pop(rally, None)
            self._waiting[rally] = video.assessment, index, satisfying

    def _tell(self, video: Assessment, index: int, satisfying: bool | None) -> None:
        if not self._run or self._run[0] is not video or index in self._run[1]:
            self._end_run()
            self._run = video, {}
        self._run[1][index], self._bayes_ahead = satisfying, True

    def _end_run(self) -> None:
        if self._run:
            self.taste.mark(*self._run)
            self._run = None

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
        shown = rallies_at(line, line.value["passing"], library)
        listed = shown + rallies_at(line, line.value["next_best"], library)
        # A mark from an earlier round still counts while its rally is on the list.
        told = [rally for rally in session.seen if rally in session.marked]
        marks = {rally: mark for rally in told + listed if (mark := self.marks.get(rally))}
        said = dict.fromkeys(told) | {rally: mark.satisfying for rally, mark in marks.items()}
        # In the test a rally is left unmarked by "Skip", which is no verdict.
        played = [rally for rally, was_played in session.seen.items() if was_played and session.place != TEST]
        unmarked = [rally for rally in played if rally not in self.marks]
        self._teach(_by_video(library, said, unmarked), session.settings.conf)
        for rally in said:
            self._waiting.pop(rally, None)

        gone, gone_satisfied = on_removed_videos(line, library)
        count, satisfied = len(shown) + gone, sum(map(self._satisfies, shown)) + gone_satisfied
        ra = satisfied / count if count else None
        # RA also stays where it was when the viewer has not looked at the new list.
        judged = bool(session.seen) or all(rally in marks for rally in shown)
        ended = PastRound(
            id=line.client_id,
            place=session.place,
            session=session.number,
            number=len(session.rounds) + 1,
            ended=line.created,
            settings=session.settings,
            listed=tuple(dict.fromkeys(listed)),
            marks=marks,
            entries=tuple(session.entries),
            shown=count,
            satisfied=satisfied,
            ra=ra,
            converged=judged and session.settles_at(ra),
            weights=self.taste.weights if self._with_weights else None,
        )
        self.rounds += (ended,)
        rounds = (*session.rounds, ended)
        self._open[session.place] = Session(
            session.place, session.settings, session.number, rounds, line.created
        )
        if session.place == TEST:
            self.before_test = None

    def _teach(self, feedback: Iterable[Feedback], conf: float) -> None:
        """One round for both methods."""
        by_hand = self.taste.weights if self.weights_id and self.taste.method == "subspace" else None
        self.taste.conf = conf
        self.taste.end_round(feedback)
        if by_hand and self.taste.weights != by_hand:
            self.weights_id = None

    def _begin_session(self, line: Line) -> None:
        """What was marked since the last round goes into the new session's first."""
        if self.session(place := place_of(line)).rounds:
            session = self._changing(place)
            self._closed += (Session(place, session.settings, session.number, session.rounds, session.used),)
            session.settings, session.rounds, session.used = self.settings, (), line.created
            session.number += 1

    def _change_settings(self, line: Line) -> None:
        """A change in one session leaves the others that have begun as they are."""
        changes = named_in(line, _OF_A_SESSION)
        self.settings = self.settings._replace(**changes)
        for place in [place_of(line)] if line.scope else self._open:
            session = self._changing(place)
            session.settings = session.settings._replace(**changes)

    def _change_method(self, line: Line, library: Snapshot) -> None:
        """Marks that have counted go on counting, though their rounds may never be submitted."""
        self._then = self._then._replace(**named_in(line, OF_A_PROFILE))
        if self._then.at_once and self._waiting:
            self.taste, self._waiting, self._bayes_ahead = self.told_everything(), {}, True
        elif self._bayes_ahead and not self._then.at_once:
            marks = (each for session in self._open.values() for each in self.open_marks(session).items())
            said = {rally: mark.satisfying for rally, mark in marks}
            self._teach(_by_video(library, said, []), self.settings.conf)
            self._bayes_ahead = False


def _by_video(
    library: Snapshot, said: Mapping[Rally, bool | None], played: list[Rally]
) -> Iterator[Feedback]:
    rows: defaultdict[UUID, tuple[dict[int, bool | None], list[int]]] = defaultdict(lambda: ({}, []))
    for (video_id, row), satisfying in said.items():
        rows[video_id][0][row] = satisfying
    for video_id, row in played:
        rows[video_id][1].append(row)
    for video_id, (own_said, own_played) in rows.items():
        if video := library.video(video_id):
            marks = {index: own_said[row] for row in own_said if (index := video.indices[row]) is not None}
            kept = [index for row in own_played if (index := video.indices[row]) is not None]
            yield Feedback(video.assessment, marks, kept)
