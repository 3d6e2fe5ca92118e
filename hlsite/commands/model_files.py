"""Reading and writing a model file that the user names."""

from pathlib import Path

import click

from reelrank.errors import BadInput
from reelrank.models.attention.model import LIMIT_BYTES
from reelrank.models.ranker import Ranker
from reelrank.scene.model_file import holds_scene_model


def read_model(path: Path) -> bytes:
    """Enough of it to tell that it is too large for any kind of model."""
    try:
        with path.open("rb") as file:
            return file.read(LIMIT_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the model {click.format_filename(path)}: {error.strerror}.") from error


def read_ranker(path: Path | None, scene_advice: str) -> Ranker:
    """The prior where no file is named."""
    if path is None:
        return Ranker()
    if (data := read_model(path)) and holds_scene_model(data):
        raise BadInput(f"That is a scene model. {scene_advice}")
    return Ranker.from_bytes(data)


def write_model(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise BadInput(f"Cannot write {click.format_filename(path)}: {error.strerror}.") from error
