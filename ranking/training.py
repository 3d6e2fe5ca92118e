"""Training on the library's scores, and unlearning a sample."""

from typing import Any

from django.db import transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from accounts import push
from library.jobs import queue
from library.models import Job, Video
from ranking.labels import all_scores, ground_truth
from ranking.live_model import live_model
from ranking.models import ModelVersion
from reelrank.models.ranker import SCORING_VERSION, Ranker, training_obstacle
from reelrank.records import Progress


def train_model() -> ModelVersion:
    """Fit the three SVRs and make them live."""
    while True:
        truth = ground_truth()
        ranker = Ranker.fit((analysis.measures, scores) for analysis, scores in truth.items())
        videos = [analysis.video for analysis in truth]
        with transaction.atomic():
            if Video.objects.filter(pk__in=[video.pk for video in videos]).count() < len(videos):
                continue  # a video was removed meanwhile, and must not be learned from
            model = ModelVersion.objects.create(
                data=ranker.to_bytes(), version=SCORING_VERSION, rallies=len(all_scores(truth))
            )
            model.videos.set(videos)
            push.notify(push.MODEL)
            return model


def train(job: Job, progress: Progress) -> None:
    progress("Training the three submodels", 0)
    train_model()
    queue.finish(job)


def obstacle() -> str:
    return training_obstacle(all_scores(ground_truth()))


@receiver(pre_delete, sender=Video)
def unlearn_sample(instance: Video, **kwargs: Any) -> None:
    """Models that saw a sample go with it, in the same transaction. Real scores then train a new one."""
    if not instance.is_sample:
        return
    tainted = ModelVersion.objects.filter(videos=instance)
    if (live := live_model().version) and tainted.contains(live):
        transaction.on_commit(_train_if_possible)
    tainted.delete()


def _train_if_possible() -> None:
    if not obstacle():
        queue.add("train")
