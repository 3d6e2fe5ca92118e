"""Where a list says that the original files are. It is a place on the user's machine, not on the server."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath, PureWindowsPath

from library.models import SourceFile


def is_absolute(folder: str) -> bool:
    return PurePosixPath(folder).is_absolute() or PureWindowsPath(folder).is_absolute()


def located(files: Iterable[SourceFile], folder: str, *, real_paths: bool) -> dict[Path, str]:
    """By each file's path on the server. Only with `real_paths` and no folder does an import keep that.

    Cameras reuse names, so the second file of one name is looked for in a subfolder "2", and so on.
    """
    home = PureWindowsPath(folder) if PureWindowsPath(folder).drive else PurePosixPath(folder)
    seen: Counter[str] = Counter()
    places = {}
    for file in files:
        if real_paths and not folder and Path(file.location).is_absolute():
            places[file.path] = file.location
        elif file.path not in places:
            seen[name := file.original_name.casefold()] += 1
            places[file.path] = str(home.joinpath(str(seen[name]) * (seen[name] > 1), file.original_name))
    return places
