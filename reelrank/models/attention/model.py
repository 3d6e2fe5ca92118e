"""A trained scene model, and its file: safetensors with a JSON header, so that it can run no code."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from reelrank.errors import BadInput
from reelrank.models.attention.settings import Settings
from reelrank.models.scale import from_log_odds
from reelrank.records import Floats

Arrays: TypeAlias = Mapping[str, NDArray[Any]]

LIMIT_BYTES = 256 * 2**20
"""Room for a fine-tuned backbone."""

_FORMAT = 1


@dataclass(frozen=True, eq=False)
class SceneModel:
    backbone: str
    """It scores only grids that carry this name."""

    settings: Settings
    networks: Mapping[int, Arrays] = field(repr=False)
    """The weights of each, by the fold that it was not trained on. Their outputs are averaged."""

    folds: Mapping[int, int] = field(default_factory=dict, repr=False)
    """By the checksum of each video that one of the networks never saw."""

    centre: float = 0.0
    spread: float = 1.0
    """Of the outputs on the training videos. They fix the map onto the scale."""

    tuned: Arrays = field(default_factory=dict, repr=False)
    """The backbone's weights, if it was fine-tuned."""

    def on_scale(self, outputs: Floats) -> Floats:
        """From 0.1 to 1.0. The arcsinh keeps far outputs from tying at either end."""
        return from_log_odds(2 * np.arcsinh((outputs - self.centre) / self.spread / 2))

    def to_bytes(self) -> bytes:
        header = {
            "format": _FORMAT,
            "backbone": self.backbone,
            "settings": asdict(self.settings),
            "folds": list(self.folds.items()),
            "centre": self.centre,
            "spread": self.spread,
        }
        parts = {"tuned": self.tuned} | {str(fold): weights for fold, weights in self.networks.items()}
        arrays = {f"{part}/{key}": own.copy() for part, each in parts.items() for key, own in each.items()}
        return safetensors.numpy.save(arrays, {"scene": json.dumps(header)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        if len(data) > LIMIT_BYTES:
            raise refused(f"it is larger than {LIMIT_BYTES // 2**20} MB")
        try:
            arrays = safetensors.numpy.load(data)
            header = json.loads(metadata_of(data)["scene"])
            version = header["format"]
            parts: dict[str, dict[str, NDArray[Any]]] = {"tuned": {}}
            for name, array in arrays.items():
                part, key = name.split("/")
                parts.setdefault(part, {})[key] = array
            model = cls(
                str(header["backbone"]),
                Settings(**header["settings"]),
                tuned=parts.pop("tuned"),
                networks={int(fold): parts[fold] for fold in sorted(parts)},
                folds={int(checksum): int(fold) for checksum, fold in header["folds"]},
                centre=float(header["centre"]),
                spread=float(header["spread"]),
            )
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError, OverflowError) as error:
            raise refused("it is damaged, or holds something else") from error
        if version != _FORMAT:
            raise refused("it is from a newer version")
        finite = all(
            np.isfinite(own).all() for own in [np.array([model.centre, model.spread]), *arrays.values()]
        )
        if not (finite and model.networks and model.spread > 0):
            raise refused("it holds numbers that no training gives")
        return model


def refused(cause: str) -> BadInput:
    return BadInput(f"This is not a stored scene model: {cause}.")


def metadata_of(data: bytes) -> dict[str, Any]:
    """Empty if it has none. safetensors gives it only for a file on disk."""
    try:
        return dict(json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"])
    except (KeyError, TypeError, ValueError, RecursionError):
        return {}
