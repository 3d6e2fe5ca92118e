"""Where a list says that an original file is: here, or on the machine of whoever reads the list."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import TypeAlias
from urllib.parse import quote

Located: TypeAlias = Callable[[Path], str]


@dataclass(frozen=True)
class Original:
    location: str
    """A POSIX or a Windows path, whatever this machine is, or only a name."""

    @property
    def name(self) -> str:
        return self._path.name

    @property
    def url(self) -> str:
        """Relative where the location is, so that an editor looks beside the list or asks."""
        return self._path.as_uri() if self._path.is_absolute() else quote(os.fsencode(self._path.as_posix()))

    @property
    def _path(self) -> PurePath:
        windows = PureWindowsPath(self.location)
        return windows if windows.is_absolute() else PurePosixPath(self.location)
