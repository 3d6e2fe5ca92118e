"""The one folder that holds all state."""

from pathlib import Path

from django.core.management.utils import get_random_secret_key
from filelock import FileLock


def prepare(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """This installation's key, made on first use."""
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(get_random_secret_key())
        return path.read_text()
