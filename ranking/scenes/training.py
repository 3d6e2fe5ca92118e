"""Training the shared scene model and one for each sport, fine-tuning, and comparing the methods."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
from django.conf import settings
from django.db import transaction

from library.models import Analysis, Job
from ranking.consent import teaching_videos
from ranking.live_model import live_model
from ranking.models import Scene, SceneHeldOut, SceneTraining, SceneVersion
from ranking.scenes import cache, upkeep, versions
from ranking.scenes.backlog import enrol
from ranking.scenes.contests import Outcome, judge
from ranking.scenes.lessons import Lesson, lessons, sources_of
from ranking.scenes.seeing import Eyes
from reelrank.errors import BadInput
from reelrank.models.attention.comparison import Result, compare, set_aside
from reelrank.models.attention.fine_tuning import fine_tune
from reelrank.models.attention.labelled import Labelled, TooFewLabels, paired
from reelrank.models.attention.model import SceneModel
from reelrank.models.attention.scoring import scores
from reelrank.models.attention.training import prepared, train
from reelrank.records import MODES, Floats, Progress
from reelrank.scene.grids import FRAMES
from reelrank.scene.model_file import SceneFile
from reelrank.spans import covering_row

_BYTES_A_ROW = FRAMES * 6 * 6 * 512
_LEAST_ROWS = 1000  # of the crowd's, however small the cache

T = TypeVar("T")


def train_scenes(
    progress: Progress, *, attended: bool, tuned: bool = False, since: datetime | None = None
) -> list[SceneVersion]:
    """Raises `TooFewLabels` or `NoWeights`. With `tuned`, the shared model is fine-tuned too.

    What was stored `since` is the work of an attempt that was cut short, and is not stored twice.
    """
    Job.objects.filter(kind__in=[upkeep.TRAIN, upkeep.LEARN], state=Job.State.FAILED).delete()
    return _in_course(progress, lambda course: course.train(attended=attended, tuned=tuned), since)


def compare_methods(progress: Progress) -> dict[str, Result]:
    return _in_course(progress, lambda course: compare(*_parted(course.videos()), progress=progress))


def _parted(videos: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """Some of each sport is set aside, where it has enough, so that each gets a figure."""
    training: list[Labelled] = []
    held_out: list[Labelled] = []
    for sport in sorted({video.domain for video in videos}):
        own = [video for video in videos if video.domain == sport]
        try:
            own, aside = set_aside(own)
        except TooFewLabels:
            aside = []
        training, held_out = training + own, held_out + aside
    return (training, held_out) if held_out else set_aside(videos)


def _in_course(progress: Progress, work: Callable[["_Course"], T], since: datetime | None = None) -> T:
    """Starts over if a video is removed, withdrawn or analysed again meanwhile."""
    with cache.in_use(progress):
        while True:
            progress("Reading the labels", 0)
            enrol()
            course = _Course(progress, since)
            try:
                return work(course)
            except (BadInput, OSError, Scene.DoesNotExist):
                if course.is_allowed():
                    raise


class _Course:
    def __init__(self, progress: Progress, since: datetime | None) -> None:
        self._progress, self._eyes, self._since = progress, Eyes(progress), since
        found = lessons(teaching_videos(), max(settings.GRIDS_LIMIT_BYTES // _BYTES_A_ROW, _LEAST_ROWS))
        self._lessons = {str(each.analysis.video_id): each for each in found}

    def is_allowed(self) -> bool:
        ids = [each.analysis.id for each in self._lessons.values()]
        return Analysis.objects.filter(pk__in=ids, video__in=teaching_videos()).count() == len(ids)

    def videos(self) -> list[Labelled]:
        """Less those whose files cannot be read. Their pages say why."""
        found = []
        for key, lesson in self._lessons.items():
            with self._eyes.attempt(lesson.analysis):
                grids, noisy = self._eyes.grids(lesson.analysis), lesson.source in lesson.sources
                found.append(Labelled(key, grids, lesson.targets, noisy, lesson.analysis.video.sport))
        if self._lessons and not found:
            raise TooFewLabels("No file of a video that the scene network could learn from can be read.")
        return found

    def train(self, *, attended: bool, tuned: bool) -> list[SceneVersion]:
        # First, so that a training which fails is not begun again and again.
        begun = SceneTraining.objects.create(material=upkeep.seen_material())
        videos = self.videos()
        SceneTraining.objects.filter(pk=begun.pk).update(material=upkeep.seen_material())
        shared = train(videos, progress=self._progress)
        made = [
            self._store(shared.model, "", videos, {v: shared.held_out_scores(v) for v in videos}, attended)
        ]
        if tuned and (better := self._fine_tuned(shared.model, videos)):
            made.append(self._store(better[0], "", videos, better[1], attended))
        for sport in sorted({video.domain for video in videos} - {""}):
            if len(own := [video for video in videos if video.domain == sport]) < len(videos):
                with suppress(TooFewLabels):
                    further = train(own, start=shared.model, progress=self._named(sport))
                    held_out = {video: further.held_out_scores(video) for video in own}
                    made.append(self._store(further.model, sport, videos, held_out, attended))
        return made

    def _named(self, sport: str) -> Progress:
        return lambda _, share: self._progress(f"Training for {sport}", share)

    def _fine_tuned(
        self, model: SceneModel, videos: Sequence[Labelled]
    ) -> tuple[SceneModel, dict[Labelled, Floats]] | None:
        """With its scores of the one fold that it never saw. None if no epoch gained there."""
        with TemporaryDirectory(dir=cache.folder()) as folder:
            pictures = [
                replace(video, grids=self._eyes.pictures(self._analysis(video), Path(folder, video.key)))
                for video in paired(videos)
            ]
            better = fine_tune(model, self._eyes.backbone(), pictures, progress=self._progress)
        if better is model:
            return None
        fold = next(fold for fold in prepared(videos, model)[1] if fold.number in better.networks)
        held_out = {}
        for video in fold.held_out:
            own = scores(better, self._eyes.grids(self._analysis(video), better))
            held_out[video] = np.where(np.isfinite(video.targets), own, np.nan)
        return better, held_out

    def _analysis(self, video: Labelled) -> Analysis:
        return self._lessons[video.key].analysis

    def _store(
        self,
        model: SceneModel,
        sport: str,
        videos: Sequence[Labelled],
        held_out: dict[Labelled, Floats],
        attended: bool,
    ) -> SceneVersion:
        """`videos` are all that it has seen, those of the model that it started from too."""
        same = SceneVersion.objects.filter(sport=sport, fine_tuned=bool(model.tuned), imported=False)
        if self._since and (stored := same.filter(created__gte=self._since).first()):
            return stored
        self._progress("Testing on held-out labels", 0.99)
        backbone = videos[0].grids.backbone
        tested = {self._lessons[video.key]: own for video, own in held_out.items()}
        judged = {str(mode): self._outcomes(tested, sport, mode, backbone) for mode in MODES}
        outcomes = {mode: new for mode, (new, _) in judged.items() if new}
        harmed = {mode for mode, (_, live) in judged.items() if live and live.harms}
        if not outcomes:
            raise TooFewLabels("Too few labels are left to test the scene network on.")
        taught = [self._lessons[video.key] for video in videos if sport in ("", video.domain)]
        file = SceneFile(model, backbone, list(outcomes), sport, sources_of(taught))
        with transaction.atomic():
            if not self.is_allowed():
                raise BadInput("A video was withdrawn during the training.")
            version = versions.add_version(
                file, contests={mode: asdict(own) for mode, own in outcomes.items()}
            )
            version.videos.set(self._analysis(video).video for video in videos)
            SceneHeldOut.objects.bulk_create(
                SceneHeldOut(
                    model=version,
                    video_id=each.analysis.video_id,
                    scores=np.c_[each.analysis.spans_s, own][np.isfinite(own)].tolist(),
                )
                for each, own in tested.items()
            )
            for mode, outcome in outcomes.items():
                pinned = versions.is_pinned(sport, mode)
                if outcome.won and (attended or not pinned):
                    versions.release(sport, mode, version, by_hand=False)
                elif mode in harmed and not pinned:
                    versions.release(sport, mode, None, by_hand=False)
        return version

    def _outcomes(
        self, tested: dict[Lesson, Floats], sport: str, mode: str, backbone: str
    ) -> tuple[Outcome | None, Outcome | None]:
        """Of the new model, and of the live one."""
        if not (own := [each for each in tested if each.analysis.mode == mode]):
            return None, None
        new = [tested[each][each.analysis.kept] for each in own]
        if not (rival := live_model().scene_for(sport, mode, backbone)):
            return judge(own, new, {}), None
        live = [self._unseen(rival, each.analysis) for each in own]
        return judge(own, new, {str(rival).lower(): live}), judge(own, live, {})

    def _unseen(self, model: SceneVersion, analysis: Analysis) -> Floats:
        """Its score of each kept row, as if it had not learned from it. NaN where that cannot be had."""
        if not model.videos.filter(pk=analysis.video_id).exists():
            return self._eyes.scores(analysis, model)[analysis.kept]
        stored = model.held_out.filter(video=analysis.video_id).first()
        then = np.array(stored.scores if stored else []).reshape(-1, 3)
        rows = (covering_row(then[:, :2], *span_s) for span_s in analysis.spans_s[analysis.kept])
        return np.array([np.nan if row is None else then[row, 2] for row in rows])
