"""Training a model for each mode on the library's scores, and unlearning a sample."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from accounts.models import User
from library.jobs import queue
from library.models import Job, Video
from ranking.consent import needing_consent, teaching_videos
from ranking.labels import Ratings, raters_of, ratings_of
from ranking.live_model import live_model
from ranking.models import HeldOut, ModelVersion
from ranking.modes import MODE_NAMES
from ranking.scenes.material import material, videos_behind
from ranking.versions import add_version, against_live, release
from reelrank.errors import BadInput
from reelrank.experiments import report_on
from reelrank.models.folds import splits_by_video
from reelrank.models.held_out import Rated, Tested, cross_validated
from reelrank.models.ranker import LEAST_LABELS, Ranker, training_obstacle
from reelrank.records import MODES, Mode, Progress


@dataclass(frozen=True, eq=False)
class Lesson:
    """The scores that one mode's model would learn from."""

    mode: Mode
    ratings: list[Ratings]

    @property
    def name(self) -> str:
        return MODE_NAMES[self.mode]

    @property
    def scored(self) -> int:
        return sum(each.scored for each in self.ratings)

    @cached_property
    def obstacle(self) -> str:
        truth = np.concatenate([np.empty(0), *(each.truth for each in self.ratings)])
        return training_obstacle(truth[np.isfinite(truth)])


def lessons(trainer: User | None = None) -> list[Lesson]:
    """For each mode that has scores."""
    ratings = [each for each in ratings_of(teaching_videos(trainer)) if each.scored]
    found = (Lesson(mode, [each for each in ratings if each.analysis.mode == mode]) for mode in MODES)
    return [lesson for lesson in found if lesson.ratings]


def withheld(trainer: User | None = None) -> str:
    """Names the scores that training may not use, if there are any."""
    others = Video.objects.exclude(pk__in=teaching_videos(trainer))
    if not (ratings := [each for each in ratings_of(others) if each.scored]):
        return ""
    collections = {each.analysis.video.collection for each in ratings}
    names = ", ".join(sorted(f"“{each}” of {each.owner}" for each in collections))
    count = sum(each.scored for each in ratings)
    return f"{count} scored in {names} cannot be used until the owner allows training in its settings."


def obstacle(found: list[Lesson], trainer: User | None = None) -> str:
    """Why no model can be trained, or an empty string."""
    if not all(lesson.obstacle for lesson in found):
        return ""
    causes = [f"{lesson.name}: {lesson.obstacle}" if found[1:] else lesson.obstacle for lesson in found]
    return " ".join([*(causes or [training_obstacle(np.empty(0))]), withheld(trainer)]).strip()


def scene_sources(trainer: User | None = None) -> dict[str, int]:
    """How many segments the scene network would learn from, by source. Empty if they are too few."""
    sources = material(teaching_videos(trainer)).get("", {}) if settings.SCENES else {}
    return sources if sum(sources.values()) >= LEAST_LABELS else {}


def begin(admin: User | None, *, scenes: bool = True) -> tuple[bool, bool]:
    """Whether the SVRs can be trained, and whether the scene network can. Raises `BadInput` for neither.

    By training, an admin allows their own collections.
    """
    cause, sources = obstacle(lessons(admin), admin), scene_sources(admin) if scenes else {}
    if cause and not sources:
        raise BadInput(cause)
    if admin:
        needing_consent(admin, videos_behind(sources)).update(teaches=True)
    return not cause, bool(sources)


def train_models(progress: Progress, then: Callable[[], None] = lambda: None) -> list[ModelVersion]:
    """A new version for each mode with enough scores. `then` runs in the transaction that stores them."""
    while True:
        progress("Reading the scores", 0)
        if cause := obstacle(found := lessons()):
            raise BadInput(cause)
        found = [lesson for lesson in found if not lesson.obstacle]
        trained = [_trained(lesson, _part_of(progress, found, lesson)) for lesson in found]
        videos = {each.analysis.video_id for lesson in found for each in lesson.ratings}
        with transaction.atomic():
            # A video that was removed or withdrawn meanwhile must not be learned from.
            if teaching_videos().filter(pk__in=videos).count() == len(videos):
                then()
                return [_stored(lesson, *parts) for lesson, parts in zip(found, trained, strict=True)]


def train(job: Job, progress: Progress) -> None:
    train_models(progress, then=lambda: queue.finish(job))


def _part_of(progress: Progress, found: list[Lesson], lesson: Lesson) -> Progress:
    before, total = sum(each.scored for each in found[: found.index(lesson)]), sum(e.scored for e in found)
    return lambda stage, share: progress(f"{lesson.name}: {stage}", (before + share * lesson.scored) / total)


def _trained(lesson: Lesson, progress: Progress) -> tuple[Ranker, list[Tested], dict[str, Any]]:
    raters = raters_of(lesson.ratings)
    rated = [Rated(each.analysis.measures, each.truth, each.scores(raters)) for each in lesson.ratings]
    progress("Training the three submodels", 0.02)
    ranker = replace(Ranker.fit((each.video, each.truth) for each in rated), modes=frozenset([lesson.mode]))
    tested = cross_validated(rated, lambda stage, share: progress(stage, 0.2 + 0.7 * share))
    progress("Replaying feedback", 0.9)
    counts = [each.scored for each in lesson.ratings]
    by_video = splits_by_video(np.repeat(np.arange(len(counts)), counts))
    return ranker, tested, report_on(tested, ranker) | {"by_video": by_video}


def _stored(lesson: Lesson, ranker: Ranker, tested: list[Tested], report: dict[str, Any]) -> ModelVersion:
    scores = [each.assessment.combined() for each in tested]
    result, figures = against_live(lesson.mode, lesson.ratings, scores)
    model = add_version(
        ranker,
        rallies=lesson.scored,
        raters=int(np.isfinite(np.hstack([each.raters for each in tested])).any(axis=1).sum()),
        report=report,
        contests=figures,
    )
    analyses = [each.analysis for each in lesson.ratings]
    model.videos.set(each.video for each in analyses)
    HeldOut.objects.bulk_create(
        HeldOut(model=model, video=each.video, spans_s=each.spans_s[each.kept].tolist(), data=own.to_bytes())
        for each, own in zip(analyses, tested, strict=True)
    )
    if result and result.won:
        release(lesson.mode, model)
    return model


@receiver(pre_delete, sender=Video)
def unlearn_sample(instance: Video, **kwargs: Any) -> None:
    """Models that saw a sample go with it, in the same transaction. Real scores then train a new one."""
    if not instance.is_sample:
        return
    tainted = ModelVersion.objects.filter(videos=instance)
    if tainted.filter(pk__in=[each.id for each in live_model().trained.values() if each.id]):
        transaction.on_commit(_train_if_possible)
    tainted.delete()


def _train_if_possible() -> None:
    if not obstacle(lessons()):
        queue.add("train")
