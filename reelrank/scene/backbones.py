"""The feature module: a convolutional network that turns a picture into 6 by 6 regions."""

import hashlib
import pickle
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from reelrank.errors import BadInput
from reelrank.networks import best_device, load_network, quick_precision
from reelrank.scene.grids import Singles
from reelrank.weights import NoWeights, Weights

RESNET = Weights("microsoft/resnet-18", "65a5785d9156231087c481e0c7dd33a5ff6f7e3e")

_IMAGENET_MEAN, _IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Backbone(nn.Module):
    def __init__(self, kind: str, layers: nn.Module, side_px: int, channels: int) -> None:
        super().__init__()
        self.kind, self.side_px, self.shape = kind, side_px, (6, 6, channels)
        self.layers = layers.to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.train(False)

    @cached_property
    def name(self) -> str:
        """It follows from the weights, wherever they came from, so grids and models cannot be mismatched."""
        digest = hashlib.sha256()
        for weights in self.layers.state_dict().values():
            digest.update(weights.cpu().numpy().tobytes())
        return f"{self.kind}-{digest.hexdigest()[:12]}"

    def forward(self, pictures: Tensor) -> Tensor:
        """From (k, side, side, 3), red first and from 0 to 255, to (k, *shape)."""
        mean, spread = pictures.new_tensor([_IMAGENET_MEAN, _IMAGENET_SPREAD]) * 255
        return self.layers(((pictures - mean) / spread).permute(0, 3, 1, 2)).permute(0, 2, 3, 1)

    @torch.inference_mode()
    def grids(self, pictures: NDArray[np.uint8]) -> Singles:
        with quick_precision():
            return self(torch.from_numpy(pictures).to(best_device()).float()).float().cpu().numpy()


class _LastTwoStages(nn.Module):
    """A ResNet's last stage knows what is shown, and the one before still sees small things."""

    def __init__(self, resnet: nn.Module) -> None:
        super().__init__()
        self.resnet = resnet

    def forward(self, pictures: Tensor) -> Tensor:
        # Its regions are centred on pixels 0, 32, 64 and so on, which would skew a heat map.
        # A margin of half a region puts each centre in the middle of its own tile.
        stages = self.resnet(
            functional.pad(pictures, (16, 0, 16, 0)), output_hidden_states=True
        ).hidden_states
        fine, coarse = (stage[:, :, 1:, 1:].float() for stage in stages[-2:])
        # Adding the last stage's channels in pairs makes room for the other's.
        parts = functional.max_pool2d(fine, 3, 2, ceil_mode=True), coarse[:, ::2] + coarse[:, 1::2]
        return torch.cat([functional.rms_norm(part, part.shape[1:], eps=1e-8) for part in parts], dim=1)


def pretrained(downloaded: Callable[[float], None] = lambda _: None) -> Backbone:
    """The default. Raises `NoWeights` if it cannot be had. `downloaded` takes each further share."""
    try:
        return resnet(RESNET.required(downloaded))
    except BadInput as error:
        raise NoWeights(str(error)) from error


def resnet(folder: Path) -> Backbone:
    """Any ResNet in the hub's layout: `config.json` and `model.safetensors`."""
    layers = load_network(folder, "ResNetModel", "ResNet")
    *_, fine, coarse = layers.config.hidden_sizes
    return Backbone("resnet", _LastTwoStages(layers), 192, fine + coarse // 2)


def alexnet(file: Path) -> Backbone:
    """The paper's, from torchvision's weights as .safetensors or .pth. No code in the file is run."""
    layers = nn.Sequential(
        *(nn.Conv2d(3, 64, 11, stride=4, padding=2), nn.ReLU(), nn.MaxPool2d(3, 2)),
        *(nn.Conv2d(64, 192, 5, padding=2), nn.ReLU(), nn.MaxPool2d(3, 2)),
        *(nn.Conv2d(192, 384, 3, padding=1), nn.ReLU()),
        *(nn.Conv2d(384, 256, 3, padding=1), nn.ReLU()),
        *(nn.Conv2d(256, 256, 3, padding=1), nn.ReLU(), nn.MaxPool2d(3, 2)),
    )
    try:
        if file.suffix == ".safetensors":
            weights = safetensors.torch.load_file(file)
        else:
            weights = torch.load(file, map_location="cpu", weights_only=True)
        layers.load_state_dict({key: weights[f"features.{key}"] for key in layers.state_dict()})
    except OSError as error:
        raise BadInput(f"{file.name} cannot be read.") from error
    except _NOT_WEIGHTS as error:
        raise BadInput(f"{file.name} does not hold AlexNet's weights as torchvision names them.") from error
    return Backbone("alexnet", layers, 224, 256)


_NOT_WEIGHTS = (
    pickle.UnpicklingError,
    safetensors.SafetensorError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
)
