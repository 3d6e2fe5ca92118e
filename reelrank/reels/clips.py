"""The unit of a reel. It loads no decoder."""

from dataclasses import dataclass, field

from reelrank.media.source import Source
from reelrank.records import Floats, Span


@dataclass(frozen=True)
class Clip:
    source: Source
    span: Span
    """On the source's clock. It holds the frames that begin in it."""

    title: str = ""
    tracks: tuple[Floats, ...] = field(default=(), compare=False, repr=False)
    """As in `Observations.tracks`. A narrow picture follows them."""
