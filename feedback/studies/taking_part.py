"""One participant's way through a study. It reads and writes nothing of their profiles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts import push
from accounts.models import User
from feedback.accuracy.evidence import Evidence
from feedback.studies.models import Participant, Study, StudyEntry, StudyVideo
from feedback.studies.rounds import Ended, end_round, ended_rounds, is_over
from library.access import video_to_see, visible_videos
from library.models import Video
from ranking.blind import unfinished_ids
from reelrank.errors import BadInput
from reelrank.experiments.protocol import Draw, Standing
from reelrank.models.held_out import Tested
from reelrank.models.ranker import Ranker


def barrier(user: User, videos: Sequence[Video]) -> str:
    """Why this user cannot be shown a model's list of these videos, or an empty string."""
    seen = set(visible_videos(user).filter(pk__in=[each.pk for each in videos]).values_list("id", flat=True))
    blind = unfinished_ids(user)
    for video in videos:
        if video.pk not in seen:
            return f"“{video}” is not shared with them."
        if video.pk in blind:
            return f"they have yet to finish scoring “{video}”, and its list would sway them."
    return ""


@lru_cache(maxsize=8)
def evidence_of(study_id: UUID) -> Evidence:
    """Only for a study that has its report."""
    study = Study.objects.get(pk=study_id)
    parts = list(study.parts.filter(trains=False))
    tested = [Tested.from_bytes(bytes(part.tested or b"")) for part in parts]
    ids, spans_s = [part.video_id for part in parts], [part.arrays["spans_s"] for part in parts]
    return Evidence(study.report or {}, Ranker.from_bytes(bytes(study.ranker or b"")), ids, spans_s, tested)


def parts_in_order(participant: Participant) -> list[StudyVideo]:
    """Each has an order of their own, so that tiring weighs on no one video."""
    study = participant.study
    parts = list(study.parts.filter(trains=False).select_related("video").defer("data", "tested"))
    return [parts[at] for at in study.protocol.chance(Draw.ORDER, participant.number).permutation(len(parts))]


@dataclass(frozen=True, eq=False)
class Sitting:
    """One participant on one test video. Each video begins with the model's own list."""

    user: User
    study: Study
    part: StudyVideo
    video: Video

    @classmethod
    def of(cls, user: User, study_id: UUID, video_id: UUID) -> Self:
        """Raises Http404 for anyone else, and for a video that the participant may no longer see."""
        study = get_object_or_404(Study.objects.defer("ranker"), pk=study_id, participants__user=user)
        part = get_object_or_404(study.parts.defer("tested"), video=video_id, trains=False)
        if study.report is None:
            raise Http404
        return cls(user, study, part, video_to_see(user, video_id))

    @cached_property
    def rounds(self) -> Sequence[Ended]:
        return next(iter(ended_rounds(self.study, user=self.user, part=self.part).values()), [])

    @cached_property
    def marks(self) -> dict[int, bool]:
        entries = self.part.entries.filter(user=self.user, kind=StudyEntry.Kind.MARK).order_by("id")
        return {value["row"]: value["satisfying"] for value in entries.values_list("value", flat=True)}

    @cached_property
    def standing(self) -> Standing:
        return standing_after(self.study, self.video.pk, self.rounds)

    @cached_property
    def halt(self) -> str:
        """Why there is no list to mark, or an empty string."""
        if is_over(self.rounds):
            return "You have finished this video."
        if self.study.closed:
            return "This study is closed."
        if self.video.pk in unfinished_ids(self.user):
            return "Finish scoring this video first, since its list would sway you."
        if self.video.analysis.fingerprint != self.part.fingerprint:
            return "This video's file has changed since the study was made. Tell an admin."
        return ""

    def mark(self, client_id: UUID, row: int, satisfying: bool) -> None:
        if row not in self.standing.listed.passing + self.standing.listed.next_best:
            raise BadInput("That rally is not on this round's list.")
        self._append(client_id, StudyEntry.Kind.MARK, {"row": row, "satisfying": satisfying})

    def submit(self, client_id: UUID, number: int, content: bool) -> None:
        if number != len(self.rounds) + 1:
            raise BadInput(f"Round {number} is not open. You are on round {len(self.rounds) + 1}.")
        if left := sum(row not in self.marks for row in self.standing.listed.asked):
            raise BadInput(f"Mark every rally first: {left} to go.")
        ended = end_round(self.standing, self.part.arrays["truth"], self.marks, content)
        self._append(client_id, StudyEntry.Kind.ROUND, ended)
        push.notify(self.study.rounds_topic)

    def _append(self, client_id: UUID, kind: str, value: dict[str, Any]) -> None:
        self.part.entries.create(user=self.user, client_id=client_id, kind=kind, value=value)
        push.notify(push.user_topic(self.user.pk))


def standing_after(study: Study, video_id: UUID, rounds: Sequence[Ended]) -> Standing:
    return _standing(study, video_id, tuple(tuple(map(tuple, ended["marks"])) for ended in rounds))


@lru_cache(maxsize=256)
def _standing(study: Study, video_id: UUID, rounds: tuple[tuple[tuple[int, bool], ...], ...]) -> Standing:
    evidence = evidence_of(study.pk)
    video = evidence.tested[evidence.video_ids.index(video_id)].assessment
    standing = study.protocol.begin(evidence.ranker, study.method, video)
    for marks in rounds:
        standing = standing.after(dict(marks))
    return standing
