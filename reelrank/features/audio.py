"""The four sound features: `listen` to the track once, then ask for the `reactions` to its rallies."""

from reelrank.features.reaction import Reaction, Reactions, reactions
from reelrank.features.soundscape import Soundscape, listen, warm_up

__all__ = ["Reaction", "Reactions", "Soundscape", "listen", "reactions", "warm_up"]
