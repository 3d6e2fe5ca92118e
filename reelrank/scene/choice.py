"""Which backbone the user has chosen. Asking loads no network."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from reelrank.errors import BadInput
from reelrank.records import Progress
from reelrank.weights import NoWeights

if TYPE_CHECKING:
    from reelrank.scene.backbones import Backbone

ALEXNET = "REELRANK_ALEXNET"


def chosen_kind() -> str:
    """What the chosen backbone's name begins with."""
    return "alexnet" if os.environ.get(ALEXNET) else "resnet"


def chosen_backbone(progress: Progress) -> "Backbone":
    """Raises `NoWeights` if it cannot be had."""
    from reelrank.scene.backbones import alexnet, pretrained

    if not (file := os.environ.get(ALEXNET)):
        return pretrained(_summed(progress))
    try:
        return alexnet(Path(file).expanduser())
    except BadInput as error:
        raise NoWeights(f"{ALEXNET}: {error}") from error


def _summed(progress: Progress) -> Callable[[float], None]:
    done = 0.0

    def downloaded(share: float) -> None:
        nonlocal done
        done += share
        progress("Downloading the scene network's weights", min(done, 1.0))

    return downloaded
