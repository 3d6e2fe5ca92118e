"""Find the rallies of a match video, rank them, and learn what a viewer enjoys.

Names resolve on first use, so that importing the package loads no decoder and no network.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reelrank.analysis import analyse
    from reelrank.cuts.cut import Cut
    from reelrank.cuts.finding import find_cut
    from reelrank.errors import BadInput, ReelrankError, UnusableVideo
    from reelrank.models.catalogue import Catalogue
    from reelrank.models.ranker import Ranker
    from reelrank.records import Analysis, Segment, Span
    from reelrank.reels.making import make_reel
    from reelrank.scene.describing import look, look_together
    from reelrank.search.searchable import describe
    from reelrank.taste.rounds import Feedback
    from reelrank.taste.taste import Taste

__all__ = [
    "Analysis",
    "BadInput",
    "Catalogue",
    "Cut",
    "Feedback",
    "Ranker",
    "ReelrankError",
    "Segment",
    "Span",
    "Taste",
    "UnusableVideo",
    "analyse",
    "describe",
    "find_cut",
    "look",
    "look_together",
    "make_reel",
]

_HOMES = {
    "analyse": "analysis",
    "describe": "search.searchable",
    "find_cut": "cuts.finding",
    "look": "scene.describing",
    "look_together": "scene.describing",
    "make_reel": "reels.making",
    "Cut": "cuts.cut",
    "Analysis": "records",
    "Segment": "records",
    "Span": "records",
    "Ranker": "models.ranker",
    "Catalogue": "models.catalogue",
    "Feedback": "taste.rounds",
    "Taste": "taste.taste",
    "BadInput": "errors",
    "ReelrankError": "errors",
    "UnusableVideo": "errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reelrank' has no attribute {name!r}")
    return getattr(import_module(f"reelrank.{_HOMES[name]}"), name)
