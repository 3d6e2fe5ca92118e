"""SigLIP, as published: it puts pictures and texts in one space, where the cosine says how well they agree.

Zhai, Mustafa, Kolesnikov and Beyer, "Sigmoid Loss for Language Image Pre-Training", ICCV 2023.
Each half is loaded alone, and torch only then.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank.errors import BadInput
from reelrank.weights import Weights

if TYPE_CHECKING:
    from reelrank.media.decode import Pixels

SIGLIP = Weights("google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed")
SIGLIP_WITH_WORDS = replace(SIGLIP, files=(*SIGLIP.files, "tokenizer.json"))

Vectors: TypeAlias = NDArray[np.float32]

_NAME = "SigLIP model"
_END = "</s>"


class PictureHalf:
    def __init__(self, folder: Path) -> None:
        from reelrank.networks import best_device, load_network

        self._network = load_network(folder, "SiglipVisionModel", _NAME).to(best_device())
        self.side_px: int = self._network.config.image_size

    def __call__(self, pictures: Sequence["Pixels"]) -> Vectors:
        """A unit vector for each picture, of any size and in OpenCV's order of colours."""
        import cv2

        size = (self.side_px, self.side_px)
        pixels = cv2.dnn.blobFromImages(pictures, 2 / 255, size, (127.5,) * 3, swapRB=True)
        return _directions(self._network, pixels)


class TextHalf:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        from reelrank.networks import load_network

        self._network = load_network(folder, "SiglipTextModel", _NAME)
        try:
            self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        except (OSError, ValueError) as error:
            raise BadInput(f"{folder.name}/tokenizer.json cannot be read.") from error
        # It was trained on texts of one length, filled up with the end mark, and reads the last place.
        length = self._network.config.max_position_embeddings
        self._tokenizer.enable_truncation(length)
        self._tokenizer.enable_padding(
            length=length, pad_id=self._tokenizer.token_to_id(_END), pad_token=_END
        )

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        return _directions(self._network, np.array([self._tokenizer.encode(text).ids for text in texts]))


def _directions(network: Any, batch: NDArray[Any]) -> Vectors:
    import torch

    with torch.inference_mode():
        pooled = network(torch.from_numpy(batch).to(network.device)).pooler_output
        return torch.nn.functional.normalize(pooled.float()).cpu().numpy()
