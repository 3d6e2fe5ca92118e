"""What the training panel shows."""

from typing import Any

from accounts.models import User
from library.models import Job
from ranking import training
from ranking.live_model import live_model
from ranking.models import ModelVersion
from ranking.modes import MODE_NAMES
from ranking.registry.verdicts import verdict


def training_state(user: User) -> dict[str, Any]:
    """Only admins train, and only they may know of scores on videos that others cannot see."""
    if not user.is_admin:
        return {}
    lessons, live = training.lessons(user), live_model()
    latest = ModelVersion.objects.filter(imported=False).defer("data", "report").order_by("-number")
    newest = (latest.filter(modes__0=mode).first() for mode in MODE_NAMES)
    return {
        "lessons": lessons,
        "obstacle": training.obstacle(lessons, user),
        "withheld": training.withheld(user),
        "training": Job.objects.filter(kind="train").order_by("-id").first(),
        "outcomes": [verdict(model, model.modes[0], live) for model in newest if model],
    }
