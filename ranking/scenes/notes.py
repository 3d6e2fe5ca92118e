"""What a video's page says of its scene subspace."""

from django.conf import settings

from library.models import Analysis
from ranking.models import Scene


def scene_note(analysis: Analysis) -> str:
    """Empty while there is nothing to say. One query."""
    scenes = Scene.objects.select_related("model").defer("model__data", "model__contests")
    if not (scene := scenes.filter(analysis=analysis.id).first()):
        return ""
    if model := scene.model:
        name = f"Scene model for {model.sport}" if model.sport else "Scene model"
        return f"{name}, learned from {model.learned_from}" if model.learned_from else name
    if not settings.SCENES:
        return ""
    if scene.stage:
        return f"{scene.stage}, {scene.share:.0%}"
    return f"No scene model: {scene.problem} It will be tried again." if scene.problem else ""
