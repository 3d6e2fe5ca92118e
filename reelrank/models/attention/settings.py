"""The six methods, and what may be added to one."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from reelrank.errors import BadInput


class Method(NamedTuple):
    attention: Literal["linear", "convolution"] | None
    pooling: Literal["average", "max"]
    deep: bool = True


METHODS = {
    "LR": Method(None, "average", deep=False),
    "DCNN-A": Method(None, "average"),
    "DCNN-M": Method(None, "max"),
    "Att-F-A": Method("linear", "average"),
    "Att-C-M": Method("convolution", "max"),
    "Att-F-M": Method("linear", "max"),
}


@dataclass(frozen=True)
class Settings:
    """As they stand, the paper's form of the method."""

    method: str = "Att-F-M"
    self_paced: bool = False
    """Learn only from those highlights of a noisy video that the network finds easiest. LR always does."""

    centred: bool = False
    """Measure each segment against its own video's mean and spread."""

    context_s: float = 0.0
    """Blend each score with its neighbours', by a Gaussian of this standard deviation."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise BadInput(f"The method must be one of {', '.join(METHODS)}; got {self.method!r}.")
        if not 0 <= self.context_s <= 60:
            raise BadInput(f"The context must be from 0 to 60 s; got {self.context_s}.")
