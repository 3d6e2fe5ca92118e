"""The four sound features: `listen` to the track once, then ask for the `reactions` to its rallies."""

from reelrank.features.reaction import Reaction, reactions
from reelrank.features.soundscape import Soundscape, listen, warm_up

__all__ = ["Reaction", "Soundscape", "listen", "reactions", "warm_up"]
