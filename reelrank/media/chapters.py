"""Groups the files into which cameras split a long recording. It loads no decoder."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

from reelrank.errors import file_name

# Names that give the recording and the chapter: their pattern, and the number of the first chapter.
_NAMED = (
    (r"(?P<camera>G[HX])(?P<chapter>\d\d)(?P<recording>\d{4})", 1),  # GoPro HERO6 and later
    (r"(?:GOPR|GP(?P<chapter>\d\d))(?P<recording>\d{4})", 0),  # earlier GoPros
    (r"(?P<camera>Y)(?:DXJ|N(?P<chapter>\d\d))(?P<recording>\d{4})", 0),  # Yi
    (r"(?P<camera>DJI)_(?P<recording>\d{4})_(?P<chapter>\d{3})", 1),  # DJI Osmo
    (r"(?P<camera>VTS)_(?P<recording>\d\d)_(?P<chapter>[1-9])", 1),  # a DVD, whose 0 is the menu
)
# Names that only count files, so that the next one may be a chapter or another recording.
_COUNTED = (
    r"(?P<camera>DJI)_\d{14}_(?P<chapter>\d{4})(?P<recording>_[A-Z])?",
    r"(?P<camera>DJI_|C|MVI_|MAH|DSC[_F]|P|G[HX][A-Z]{2})(?P<chapter>\d{4,7})",
    r"(?P<chapter>\d{5})",  # AVCHD
)


class Chapter(NamedTuple):
    series: tuple[str, ...]
    """The same for all files of one recording, or of one camera where names only count."""

    number: int
    """From 1, where the name gives the chapter."""

    named: bool


@dataclass(frozen=True)
class Recording:
    """Files that play as one video, in order."""

    paths: tuple[Path, ...]
    missing: tuple[int, ...] = ()
    """The chapters, counted from 1, that should come just before the first of them."""

    @property
    def note(self) -> str:
        """What to tell the user, if anything."""
        if not self.missing:
            return ""
        first, last = self.missing[0], self.missing[-1]
        lost = f"Chapter {first} is" if first == last else f"Chapters {first} to {last} are"
        return (
            f"{lost} missing before {file_name(Path(self.paths[0].name))}, so it starts a video of its own."
        )


def chapter_of(path: PurePath) -> Chapter | None:
    """None unless the name is one that a camera gives."""
    patterns: list[tuple[str, int | None]] = [*_NAMED, *((pattern, None) for pattern in _COUNTED)]
    for pattern, first in patterns:
        if found := re.fullmatch(pattern, path.stem.upper(), re.ASCII):
            parts = found.groupdict("0")
            number = int(parts.pop("chapter")) + (0 if first is None else 1 - first)
            series = (str(path.parent), path.suffix.upper(), pattern, *parts.values())
            return Chapter(series, number, first is not None)
    return None


def recordings(
    paths: Iterable[Path], continues: Callable[[Path, Path], bool] | None = None
) -> list[Recording]:
    """Every path in one recording, and those in the order in which they first come up.

    Only files of one folder are joined, and never across a missing chapter. Files that are merely numbered
    in a row are joined where `continues(earlier, later)` holds, as in `reelrank.media.continuity`.
    """
    series: dict[object, list[tuple[Chapter, Path]]] = {}
    for place, path in enumerate(paths):
        chapter = chapter_of(path) or Chapter((str(place),), 1, False)
        series.setdefault(chapter.series, []).append((chapter, path))

    found: list[Recording] = []
    for files in series.values():
        reached: int | None = None
        for (_, number, named), path in sorted(files):
            follows = reached == number - 1
            if follows and (named or (continues and continues(found[-1].paths[-1], path))):
                found[-1] = Recording((*found[-1].paths, path), found[-1].missing)
            else:
                found.append(Recording((path,), tuple(range((reached or 0) + 1, number)) if named else ()))
            reached = number
    return found


def in_order(paths: Sequence[Path]) -> list[Path]:
    """By chapter if the names say that they are all of one recording, and otherwise as given."""
    chapters = {path: chapter for path in paths if (chapter := chapter_of(path)) and chapter.named}
    one = len(chapters) == len(paths) and len({chapter.series for chapter in chapters.values()}) == 1
    return sorted(paths, key=chapters.__getitem__) if one else list(paths)


def skips_chapters(earlier: PurePath, later: PurePath) -> bool:
    """Whether the names say that these are of one recording, and that more of it lies between them."""
    one, other = chapter_of(earlier), chapter_of(later)
    return bool(one and other and one.named and one.series == other.series and other.number > one.number + 1)
