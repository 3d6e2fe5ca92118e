"""The attention network in a library. Only `seeing` and `training` load torch."""

from ranking.scenes.arrays import attention_of
from ranking.scenes.notes import scene_note

__all__ = ["attention_of", "scene_note"]
