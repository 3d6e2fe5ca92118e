"""Working a study's figures out from its frozen data: once by its job, and again on request."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction

from accounts import push
from feedback.studies.freezing import check_consent
from feedback.studies.models import Study, StudyVideo
from feedback.studies.rounds import ended_rounds, real_figures, replayed_rounds
from library.jobs import queue
from library.models import Job
from reelrank.errors import BadInput
from reelrank.experiments import report_on
from reelrank.experiments.split import tested_by, trained_and_tested
from reelrank.models.held_out import Tested
from reelrank.models.ranker import Ranker
from reelrank.records import Progress

_LAST_DIGIT = 1.5e-6  # figures are rounded to six places


class Outcome(NamedTuple):
    ranker: Ranker
    tested: dict[StudyVideo, Tested]
    report: dict[str, Any]


def outcome_of(study: Study) -> Outcome:
    parts = list(study.parts.select_related("video__collection"))
    training, tests = [each for each in parts if each.trains], [each for each in parts if not each.trains]
    rated = [each.rated for each in tests]
    if training:
        check_consent([each.video for each in training], study.creator)
        ranker, tested = trained_and_tested([each.rated for each in training], rated)
    else:
        ranker = Ranker.from_bytes(bytes(study.ranker or b""))
        tested = tested_by(ranker, rated)
    report = report_on(tested, ranker, study.protocol, [study.method])
    return Outcome(ranker, dict(zip(tests, tested, strict=True)), report)


def prepare(job: Job, progress: Progress) -> None:
    """Every study that waits. One that cannot be trained does not hold up the rest."""
    waiting = Study.objects.filter(report__isnull=True, error="")
    studies = list(waiting.order_by("created"))
    for done, study in enumerate(studies):
        progress("Training and testing", done / len(studies))
        row = waiting.filter(pk=study.pk)
        try:
            ranker, tested, report = outcome_of(study)
        except BadInput as error:
            row.update(error=str(error))
        else:
            with transaction.atomic():
                if row.update(ranker=ranker.to_bytes(), report=report):
                    for part, own in tested.items():
                        study.parts.filter(pk=part.pk).update(tested=own.to_bytes())
        push.notify(study.topic)
    queue.finish(job)


class Repeat(NamedTuple):
    figures: dict[str, Any]
    differences: list[str]


def repeat(study: Study) -> Repeat:
    """The model is trained again if the study trained it, and every participant's marks are played again."""
    if study.report is None:
        cause = study.error or "Its job has not run yet, and needs a worker."
        raise BadInput(f"“{study}” has no figures to repeat. {cause}")
    ranker, tested, report = outcome_of(study)
    stored = ended_rounds(study)
    by_id = {part.pk: own for part, own in tested.items()}
    again = {key: replayed_rounds(study, ranker, by_id[key[1]], own) for key, own in stored.items()}
    figures = {"replayed": report, "real": real_figures(study, again)}
    differences = list(_differing({"replayed": study.report, "real": real_figures(study, stored)}, figures))
    for part, own in tested.items():
        then = Tested.from_bytes(bytes(part.tested or b""))
        if not np.allclose(then.subspaces, own.subspaces, rtol=0, atol=_LAST_DIGIT, equal_nan=True):
            differences.append(f"the model's scores of “{part.video}”")
    if moved := sum(any(_differing(stored[key], again[key])) for key in stored):
        differences.append(f"the rounds of {moved} of the participants' {len(stored)} sessions")
    return Repeat(figures, differences)


def _differing(then: Any, now: Any, path: str = "") -> Iterator[str]:
    if isinstance(then, list) and isinstance(now, list):
        then, now = dict(enumerate(then)), dict(enumerate(now))
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            yield from _differing(then.get(key), now.get(key), f"{path}.{key}".lstrip("."))
    elif then != now and not (type(then) is type(now) is float and abs(then - now) < _LAST_DIGIT):
        yield f"{path}: stored {then}, now {now}"
