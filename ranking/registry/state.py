"""What the training panel shows."""

from typing import Any

from accounts.models import User
from library.models import Collection, Job
from ranking import training
from ranking.consent import needing_consent
from ranking.live_model import live_model
from ranking.models import ModelVersion, SceneVersion
from ranking.modes import MODE_NAMES
from ranking.registry.verdicts import scene_verdicts, verdict
from ranking.scenes.material import videos_behind
from ranking.scenes.upkeep import LEARN, TRAIN
from reelrank.scene.model_file import SOURCES


def training_state(user: User) -> dict[str, Any]:
    """Only admins train, and only they may know of scores on videos that others cannot see."""
    if not user.is_admin:
        return {}
    lessons, live = training.lessons(user), live_model()
    latest = ModelVersion.objects.filter(imported=False).defer("data", "report").order_by("-number")
    newest = (latest.filter(modes__0=mode).first() for mode in MODE_NAMES)
    scenes = SceneVersion.objects.filter(imported=False, sport="").defer("data")
    sources = training.scene_sources(user)
    return {
        "allowing": needing_consent(user, videos_behind(sources)).exclude(
            audience=Collection.Audience.MEMBERS
        ),
        "lessons": lessons,
        "obstacle": training.obstacle(lessons, user),
        "scene_sources": [(SOURCES[source], count) for source, count in sources.items()],
        "scene_job": Job.objects.filter(kind__in=[TRAIN, LEARN]).order_by("id").last(),
        "withheld": training.withheld(user),
        "training": Job.objects.filter(kind="train").order_by("-id").first(),
        "outcomes": [verdict(model, model.modes[0], live) for model in newest if model]
        + [each for model in scenes.order_by("-number")[:1] for each in scene_verdicts(model, live)],
    }
