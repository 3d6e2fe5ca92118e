"""The scene jobs. They run on the idle queue, in a worker's child process."""

from contextlib import suppress

from django.db import transaction

from accounts import push
from library.jobs import queue
from library.models import Analysis, Job
from ranking.models import Scene
from ranking.scenes import cache, looks, upkeep
from ranking.scenes.backlog import Backlog, settle, with_models
from ranking.scenes.seeing import Eyes, put_off
from reelrank.models.attention.labelled import TooFewLabels
from reelrank.records import Progress
from reelrank.weights import NoWeights


def catch_up(job: Job, progress: Progress) -> None:
    """One video to a job, so that a training or a newer video waits for no whole library."""
    with cache.in_use(progress):
        Scene.objects.exclude(stage="").update(stage="")  # left by a process that was killed
        if waiting := Backlog().videos:
            try:
                if analysis := Analysis.objects.filter(pk=waiting[0].analysis.id).first():
                    _see_and_score(analysis, Eyes(progress))
            except NoWeights as error:
                unseen = [each.analysis.id for each in waiting[1:] if not each.seen]
                with transaction.atomic():
                    put_off(Scene.objects.filter(pk__in=unseen), str(error))
                    push.notify(push.MODEL)
        looks.renew(progress)
    queue.finish(job)
    upkeep.queue_what_is_due()


def _see_and_score(analysis: Analysis, eyes: Eyes) -> None:
    own = Scene.objects.filter(analysis=analysis)
    with eyes.attempt(analysis):
        borrows = own.filter(borrows=True).exists()
        if borrows or not all(each.seen for each, _ in with_models(own)):
            eyes.grids(analysis)
        for _, model in with_models(own):
            if model:
                eyes.scores(analysis, model, again=borrows)
        if borrows:  # its looks are made next, and the new revision with them
            own.update(borrows=False, looks=None)
        settle(own)


def train(job: Job, progress: Progress) -> None:
    """An admin asked for it."""
    _train(job, progress, attended=True)


def learn(job: Job, progress: Progress) -> None:
    """Nobody asked for it, so too little to learn from is no failure."""
    _train(job, progress, attended=False)


def _train(job: Job, progress: Progress, *, attended: bool) -> None:
    from ranking.scenes.training import train_scenes

    with suppress(*() if attended else (TooFewLabels,)):
        train_scenes(progress, attended=attended, since=job.first_started)
    queue.finish(job)
    upkeep.queue_what_is_due()
