"""What can be asked of a rendering, and what it reports."""

import math
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from reelrank.errors import BadInput

Shape: TypeAlias = Literal["original", "9:16", "1:1"]
SHAPES: tuple[Shape, ...] = get_args(Shape)

MAX_FADE_S = 2.0
MAX_TITLE_LENGTH = 120


class FontLacks(BadInput):
    """The title holds a character that the font cannot draw."""


@dataclass(frozen=True)
class Options:
    """Raises `BadInput` for a value that no reel could use."""

    fade_s: float = 0.0
    """How long each clip takes to come out of black and silence, and to go back."""

    even_loudness: bool = False
    mute: bool = False
    """Leaves out the clips' own sound. Music still plays."""

    music: Path | None = None
    title: str = ""
    """Shown over the first seconds."""

    font: Path | None = None
    """A TrueType or OpenType file, for a title in a script that the built-in font lacks."""

    logo: Path | None = None
    max_mb: float | None = None
    """The largest that the file may be, in millions of bytes."""

    shape: Shape = "original"

    def __post_init__(self) -> None:
        if not 0 <= self.fade_s <= MAX_FADE_S:
            raise BadInput(f"A fade lasts from 0 to {MAX_FADE_S:g} seconds, not {self.fade_s:g}.")
        if self.max_mb is not None and not 0 < self.max_mb < math.inf:
            raise BadInput(f"The size limit must be a number of MB above 0, not {self.max_mb:g}.")
        if self.shape not in SHAPES:
            raise BadInput(f"The shape must be one of {', '.join(SHAPES)}, not {self.shape!r}.")
        if len(self.title) > MAX_TITLE_LENGTH:
            raise BadInput(
                f"The title has {len(self.title)} characters, and the limit is {MAX_TITLE_LENGTH}."
            )
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in "".join(self.title.split())):
            raise BadInput("The title holds a control character, or bytes that are not text.")
        for name, path in self.files.items():
            if not path.is_file():
                raise BadInput(f"The {name} file does not exist, or is not an ordinary file.")

    @property
    def files(self) -> dict[str, Path]:
        named = {"music": self.music, "font": self.font, "logo": self.logo}
        return {name: Path(path) for name, path in named.items() if path is not None}


@dataclass(frozen=True)
class Rendered:
    width: int
    height: int
    duration_s: float
    starts_s: tuple[float, ...]
    """Where each clip begins in the reel."""

    copied_share: float
    """How much of the picture was copied from the sources, and so lost nothing."""
