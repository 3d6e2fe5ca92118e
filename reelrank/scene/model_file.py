"""A scene model as it is exported: the network's own file, with what it is for in the header."""

import json
from dataclasses import dataclass, field
from typing import Self

import safetensors.numpy

from reelrank.models.attention.model import SceneModel, metadata_of, refused
from reelrank.records import MODES

SOURCES = {"labels": "people's labels", "cuts": "edits", "crowd": "the crowd"}
"""What a scene model can learn from, as pages name it."""


@dataclass(frozen=True, eq=False)
class SceneFile:
    model: SceneModel
    backbone: str
    """The frozen one that it started from."""

    modes: list[str]
    """It was tested on these, and ranks no other."""

    sport: str = ""
    sources: dict[str, int] = field(default_factory=dict)
    """How many segments each of `SOURCES` covered."""

    def to_bytes(self) -> bytes:
        data, use = self.model.to_bytes(), {key: own for key, own in vars(self).items() if key != "model"}
        return safetensors.numpy.save(
            safetensors.numpy.load(data), metadata_of(data) | {"use": json.dumps(use)}
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        model = SceneModel.from_bytes(data)
        if "use" not in (header := metadata_of(data)):
            return cls(model, model.backbone, list(MODES))
        try:
            use = json.loads(header["use"])
            modes: list[str] = [mode for mode in MODES if mode in use["modes"]]
            sources = {source: int(use["sources"][source]) for source in SOURCES if source in use["sources"]}
            file = cls(model, str(use["backbone"]), modes, str(use["sport"]), sources)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise refused("its header is damaged") from error
        if not modes:
            raise refused("it was tested on no kind of video")
        return file


def holds_scene_model(data: bytes) -> bool:
    return "scene" in metadata_of(data)
