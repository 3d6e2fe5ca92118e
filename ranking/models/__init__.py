from ranking.models.cuts import Cut
from ranking.models.files import LabelFile
from ranking.models.labels import Closed, Label, Sitting
from ranking.models.versions import HeldOut, ModelVersion, Release, Scores

__all__ = ["Closed", "Cut", "HeldOut", "Label", "LabelFile", "ModelVersion", "Release", "Scores", "Sitting"]
