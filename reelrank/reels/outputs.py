"""Files that appear only when all of them are whole, and never in place of what they are made from."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from reelrank.errors import BadInput, file_name


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot write {file_name(path)}: {str(error.strerror).lower()}.") from error


@contextmanager
def staged(
    files: Sequence[Path], folder: Path | None, inputs: Sequence[Path], overwrite: bool
) -> Iterator[Mapping[Path, Path]]:
    """Where to write each file, and what goes into the folder. Refuses at once what would fail at the end."""
    _check_files(files, inputs, overwrite)
    if folder:
        with writing(folder):
            _check_folder(folder, files)
    with ExitStack() as stack:
        drafts = {}
        for path in [*files, *filter(None, [folder])]:
            with writing(path):
                home = path if path.is_dir() else path.parent
                if folder and not folder.exists() and home.resolve() == folder.resolve():
                    home = folder.parent
                own = Path(stack.enter_context(TemporaryDirectory(prefix=".reelrank-", dir=home)))
            drafts[path] = own if path is folder else own / f"draft{path.suffix}"
        yield drafts

        moves = [(path, drafts[path]) for path in files]
        if folder:
            moves += [(folder / draft.name, draft) for draft in drafts[folder].iterdir()]
        # Minutes have passed, and a refusal after the first move would leave some outputs without the rest.
        _check_files([path for path, _ in moves], inputs, overwrite)
        if folder:
            with writing(folder):
                folder.mkdir(exist_ok=True)
        for path, draft in moves:
            with writing(path):
                draft.replace(path)


def _check_files(paths: Sequence[Path], inputs: Sequence[Path], overwrite: bool) -> None:
    for path in paths:
        with writing(path):
            _check_file(path, inputs, overwrite)
    if len({path.resolve() for path in paths}) < len(paths):
        raise BadInput("Two outputs have the same name.")


def _check_file(path: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    if not (path.exists() or path.is_symlink()):
        return
    if not path.is_file():
        raise BadInput(f"{file_name(path)} exists, and is not an ordinary file.")
    if any(each.exists() and path.samefile(each) for each in inputs):
        raise BadInput(f"The reel is made from {file_name(path)}, so it cannot be written there.")
    if not overwrite:
        raise BadInput(f"{file_name(path)} exists. Choose another name, or add --overwrite.")


def _check_folder(path: Path, files: Sequence[Path]) -> None:
    """Hidden files do not count: the user sees an empty folder, and a killed run leaves its drafts so."""
    if path.resolve() in map(Path.resolve, files):
        raise BadInput(f"{file_name(path)} cannot be both a file and the folder for separate clips.")
    if (path.exists() or path.is_symlink()) and (not path.is_dir() or any(path.glob("[!.]*"))):
        raise BadInput(f"Separate clips need a new or an empty folder, and {file_name(path)} is neither.")
