"""Making a study: checking what was chosen, and copying all that could change."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import safetensors.numpy
from django.db import transaction

from accounts.models import User
from feedback.studies.forms import PRIOR, TRAIN, study_named
from feedback.studies.models import Participant, Study, StudyVideo
from feedback.studies.taking_part import barrier
from library.jobs import queue
from library.models import Analysis, Video
from ranking.consent import teaching_videos
from ranking.labels import Rater, Ratings, raters_of, ratings_of
from ranking.models import ModelVersion
from reelrank.errors import BadInput
from reelrank.experiments.protocol import Draw
from reelrank.models.ranker import Ranker, training_obstacle
from reelrank.records import MODES


def create(
    admin: User,
    videos: Sequence[Video],
    training: Collection[Video],
    participants: Sequence[User],
    model: str,
    **columns: Any,
) -> Study:
    """Nothing is stored unless all of it can be."""
    study, ratings = Study(creator=admin, **columns), _ratings(videos)
    if model == TRAIN and (strays := [each for each in training if each not in videos]):
        raise BadInput(f"“{strays[0]}” is ticked for training, but not as one of the study's videos.")
    trains = (set(training) or {_drawn(study, ratings)}) if model == TRAIN else set()
    if not (tests := [each for each in videos if each not in trains]):
        raise BadInput("No video is left to test on. Add one that the study does not train on.")
    if model == TRAIN:
        check_consent(trains, admin)
        if obstacle := _obstacle([each for each in ratings if each.analysis.video in trains]):
            raise BadInput(f"On the training videos: {obstacle}")
        modes = {each.analysis.mode for each in ratings if each.analysis.video in trains and each.scored}
    else:
        modes = _copy_model(study, model, tests)
    if strangers := sum(each.analysis.mode not in modes for each in tests):
        study.caveat = (
            f"{study.caveat} The model learned from another kind of video than {strangers} of the test "
            "videos. The library would not rank those with it."
        ).strip()
    for user in participants:
        if cause := barrier(user, tests):
            raise BadInput(f"{user} cannot take part: {cause}")
    raters = raters_of(ratings)
    parts = [_frozen(study, each, raters, each.analysis.video in trains) for each in ratings]
    if not (participants or any(part.scored for part in parts if not part.trains)):
        raise BadInput("There is nothing to measure: name participants, or test on a video that has scores.")
    with transaction.atomic():
        if study_named(study.name):
            raise BadInput("A study has this name already.")
        study.save()
        StudyVideo.objects.bulk_create(parts)
        Participant.objects.bulk_create(
            Participant(study=study, user=user, number=number) for number, user in enumerate(participants, 1)
        )
        queue.add("study")
    return study


def check_consent(videos: Collection[Video], admin: User | None) -> None:
    allowed = set(teaching_videos(admin).filter(pk__in=[each.pk for each in videos]))
    for video in videos:
        if video not in allowed:
            raise BadInput(
                f"“{video}” is in a collection of {video.collection.owner}, who does not allow training "
                "on it. They can, under “Collections and sharing”."
            )


def _ratings(videos: Sequence[Video]) -> list[Ratings]:
    """Of every one, with labels or without."""
    chosen = Video.objects.filter(pk__in=[each.pk for each in videos])
    rated = {each.analysis.video_id: each for each in ratings_of(chosen)}
    return [rated.get(each.pk) or Ratings(Analysis.objects.get(video=each), {}) for each in videos]


def _obstacle(ratings: Sequence[Ratings]) -> str:
    truth = np.concatenate([each.truth for each in ratings])
    return training_obstacle(truth[np.isfinite(truth)])


def _drawn(study: Study, ratings: Sequence[Ratings]) -> Video:
    """The paper trains on one video, taken at random."""
    if not (enough := [each.analysis.video for each in ratings if not _obstacle([each])]):
        best = max(ratings, key=lambda each: each.scored)
        raise BadInput(f"No video can be trained on alone. On “{best.analysis.video}”: {_obstacle([best])}")
    allowed = set(teaching_videos(study.creator).values_list("id", flat=True))
    fit = [each for each in enough if each.pk in allowed] or enough  # which is then refused by name
    return fit[study.protocol.chance(Draw.SPLIT).integers(len(fit))]


def _copy_model(study: Study, model: str, tests: Sequence[Video]) -> set[str]:
    """Returns the modes that it was made for."""
    if model == PRIOR:
        study.copied, study.ranker = "the prior", Ranker().to_bytes()
        return set(MODES)
    version = ModelVersion.objects.get(pk=model)
    study.copied, study.ranker = str(version).lower(), version.ranker.to_bytes()
    if version.imported:
        study.caveat = f"{version} was imported, so it is not known whether it learned from the test videos."
    elif seen := version.videos.filter(pk__in=[each.pk for each in tests]).count():
        study.caveat = (
            f"{version} was trained on {seen} of the test videos. "
            "They are not held out, so the figures from the raters' scores flatter it."
        )
    return set(version.modes)


def _frozen(study: Study, ratings: Ratings, raters: Sequence[Rater], trains: bool) -> StudyVideo:
    analysis = ratings.analysis
    arrays = {
        "spans_s": analysis.spans_s[analysis.kept],
        "playback_s": [analysis.rallies[row]["playback"] for row in analysis.kept],
        "features": analysis.measures.features,
        "extras": analysis.measures.extras,
        "truth": ratings.truth,
        "raters": ratings.scores(raters),
    }
    return StudyVideo(
        study=study,
        video=analysis.video,
        trains=trains,
        fingerprint=analysis.fingerprint,
        rallies=len(analysis.kept),
        scored=ratings.scored,
        data=safetensors.numpy.save(
            {name: np.ascontiguousarray(each, float) for name, each in arrays.items()}
        ),
    )
