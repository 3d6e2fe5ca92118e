"""Adding a scene model, making it live, moving it, and unlearning a sample."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from accounts import push
from accounts.models import User
from library.models import Video
from library.sports import sport_named
from ranking.live_model import live_model
from ranking.models import Basis, Scene, SceneRelease, SceneTraining, SceneVersion
from ranking.scenes import arrays
from ranking.scenes.backlog import settle
from reelrank.errors import BadInput
from reelrank.models.attention.model import SceneModel
from reelrank.scene.model_file import SceneFile


@transaction.atomic
def add_version(file: SceneFile, **columns: Any) -> SceneVersion:
    push.notify(push.TRAINING)
    return SceneVersion.objects.create(
        number=SceneVersion.objects.aggregate(last=Max("number", default=0))["last"] + 1,
        sport=sport_named(file.sport),
        modes=file.modes,
        backbone=file.backbone,
        fine_tuned=bool(file.model.tuned),
        sources=file.sources,
        data=file.model.to_bytes(),
        **columns,
    )


def import_model(data: bytes) -> SceneVersion:
    return add_version(SceneFile.from_bytes(data), imported=True)


def exported(version: SceneVersion) -> bytes:
    model = SceneModel.from_bytes(bytes(version.data))
    return SceneFile(model, version.backbone, version.modes, version.sport, version.sources).to_bytes()


@transaction.atomic
def release(
    sport: str, mode: str, model: SceneVersion | None, user: User | None = None, *, by_hand: bool = True
) -> None:
    """With None, a sport falls back on the shared model, and the shared one on three subspaces."""
    if model and (model.sport != sport or mode not in model.modes):
        raise BadInput(f"{model} was not made for {sport or 'every sport'} in {mode} video.")
    seen = Scene.objects.exclude(backbone="")
    if model and seen.exists() and not seen.filter(backbone=model.backbone).exists():
        raise BadInput(f"{model} needs the backbone {model.backbone}, which this library does not use.")
    if live_model().scenes.get((sport, mode)) != model:
        SceneRelease.objects.create(sport=sport, mode=mode, model=model, user=user, by_hand=by_hand)
        settle(Scene.objects.filter(analysis__mode=mode), at_once=by_hand)
        push.notify(push.MODEL)


def is_pinned(sport: str, mode: str) -> bool:
    """Whether an admin chose what ranks these videos now."""
    releases = SceneRelease.objects.filter(mode=mode).order_by("id")
    latest = releases.filter(sport=sport).last() or releases.filter(sport="").last()
    return bool(latest and latest.by_hand)


@receiver(pre_delete, sender=Video)
def unlearn_sample(instance: Video, **signal: Any) -> None:
    """What was learned from a sample goes with it. The rest is then learned again, unattended."""
    if not instance.is_sample:
        return
    Basis.objects.filter(videos__icontains=str(instance.id)).delete()
    if tainted := list(SceneVersion.objects.filter(videos=instance).values_list("id", flat=True)):
        ranked = list(Scene.objects.filter(model__in=tainted))
        for scene in ranked:
            scene.model = None
        arrays.publish(ranked, "model")
        SceneVersion.objects.filter(pk__in=tainted).delete()
        SceneTraining.objects.all().delete()
        for model_id in tainted:
            transaction.on_commit(partial(arrays.forget, "scene", model_id), robust=True)
