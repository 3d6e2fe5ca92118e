from ranking.models.cuts import Cut
from ranking.models.files import LabelFile
from ranking.models.labels import Closed, Label, Sitting
from ranking.models.scenes import Basis, Scene, SceneHeldOut, SceneRelease, SceneTraining, SceneVersion
from ranking.models.versions import HeldOut, ModelVersion, Release, Scores

__all__ = [
    "Basis",
    "Closed",
    "Cut",
    "HeldOut",
    "Label",
    "LabelFile",
    "ModelVersion",
    "Release",
    "Scene",
    "SceneHeldOut",
    "SceneRelease",
    "SceneTraining",
    "SceneVersion",
    "Scores",
    "Sitting",
]
