"""Reading and writing a model file that the user names."""

from pathlib import Path

import click

from reelrank.errors import BadInput
from reelrank.models.attention.model import LIMIT_BYTES


def read_model(path: Path) -> bytes:
    """Enough of it to tell that it is too large for any kind of model."""
    try:
        with path.open("rb") as file:
            return file.read(LIMIT_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the model {click.format_filename(path)}: {error.strerror}.") from error


def write_model(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise BadInput(f"Cannot write {click.format_filename(path)}: {error.strerror}.") from error
