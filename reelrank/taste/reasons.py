"""Why a rally stands where it does, in words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from reelrank.models.ranker import Assessment
from reelrank.models.scale import NEUTRAL
from reelrank.records import SCENE, Floats
from reelrank.taste.terms import LENGTH, NAMES, PARTS

_MOST_PHRASES = 2
_LEAST_PART = 0.01  # of a score: less would not show on a card
_LEAST_SHARE = 0.3  # of the largest part
_NOTABLE = 0.25  # in standard units: nearer the average, "loud" or "long" would be untrue
_LEAST_RIVALS = 3


class _Words(NamedTuple):
    most: str
    more: str
    less: str
    counted: str = ""
    """Said in place of `more` where the value is known."""


_WORDS = {
    "ammv": _Words("the most movement", "a lot of movement", "little movement"),
    "dsr": _Words(
        "the quickest changes of direction", "quick changes of direction", "few changes of direction"
    ),
    "ace": _Words("the loudest crowd", "a loud crowd", "a quiet crowd"),
    "apes": _Words("the highest-pitched commentary", "high-pitched commentary", "calm commentary"),
    "hd": _Words("the longest rally", "a long rally", "a short rally", "{count} second{s} of play"),
    "cd": _Words("the longest cheer", "a long cheer", "little cheering", "{count} second{s} of cheering"),
    "esd": _Words(
        "the longest excited commentary", "excited commentary", "little excitement in the commentary"
    ),
    "strokes": _Words("the most strokes", "many strokes", "few strokes", "{count} stroke{s}"),
    "swing_rate": _Words("the fastest swinging", "fast swinging", "unhurried swinging"),
    "replays": _Words("the most replays", "replayed", "few replays", "{count} replay{s}"),
}
_IN_GENERAL = _WORDS | {
    "ace": _Words("the loudest sound", "loud sound", "little sound"),
    "apes": _Words("the highest-pitched voices", "high-pitched voices", "calm voices"),
    "hd": _Words("the most action", "a lot of action", "little action"),
    "cd": _Words("the most cheering", "cheering", "little cheering"),
    "esd": _Words("the most excited voices", "excited voices", "calm voices"),
}


@dataclass(frozen=True)
class Reasons:
    parts: dict[str, float]
    """What each feature and extra, the "scene", the "looks" and the viewer's "mark" add to the score."""

    base: float
    """The score before any of the parts: that of a rally that is average in every way."""

    words: str
    """The largest parts that lift it: "19 strokes, the loudest crowd of the match"."""


def in_words(parts: Floats, video: Assessment, row: int, values: Mapping[str, float | None]) -> str:
    """`parts` are the features' contributions to that row of one video, and `values` their measures."""
    standard = [*video.standard[row].tolist(), math.inf, math.inf]  # the scene and the looks always count
    ranked = sorted(zip(parts.tolist(), range(len(PARTS)), strict=True), key=lambda each: -each[0])
    least = max(_LEAST_PART, _LEAST_SHARE * ranked[0][0])
    lifting = [column for part, column in ranked if part >= least and abs(standard[column]) >= _NOTABLE]
    phrases = [_phrase(video, row, column, values.get(PARTS[column])) for column in lifting[:_MOST_PHRASES]]
    if len(lifting) < _MOST_PHRASES and abs(standard[LENGTH]) < _NOTABLE and parts[LENGTH] >= least:
        phrases.append("some action" if video.general else "a middling length")
    if phrases[1:] and all(phrase.endswith(_of_all(video)) for phrase in phrases):
        return f"{phrases[0].removesuffix(_of_all(video))} and {phrases[1]}"
    return ", ".join(phrases) or "nothing stands out"


def _of_all(video: Assessment) -> str:
    return " of the video" if video.general else " of the match"


def _phrase(video: Assessment, row: int, column: int, value: float | None) -> str:
    if PARTS[column] == SCENE:
        return (
            "the scene of a highlight"
            if video.scene is not None and video.scene[row] > NEUTRAL
            else "a quiet scene"
        )
    if PARTS[column] == "looks":
        return "looks like what you liked"
    words, rivals = (_IN_GENERAL if video.general else _WORDS)[NAMES[column]], video.standard[:, column]
    if rivals[row] < 0:
        return words.less
    if len(rivals) >= _LEAST_RIVALS and (rivals >= rivals[row]).sum() == 1:
        return words.most + _of_all(video)
    if words.counted and value is not None and math.isfinite(value) and (count := round(value)):
        return words.counted.format(count=count, s="" if count == 1 else "s")
    return words.more
