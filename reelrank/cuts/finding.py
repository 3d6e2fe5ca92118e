"""From two videos to the clips that one took from the other."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from reelrank.cuts.cut import Clip, Cut, check_lengths
from reelrank.cuts.film import EDIT, MATCH, Film, filmed
from reelrank.cuts.following import Trail, follow
from reelrank.cuts.framing import Framing, distinct, framings
from reelrank.cuts.seeds import Index, Seed
from reelrank.errors import UnusableVideo
from reelrank.media.probe import Source, probe
from reelrank.media.source import Files
from reelrank.records import Floats, Progress, Span

_MOMENTS_S = 0.375
"""Every second one falls between the index's steps, which a shaking camera needs."""

_SPEEDS = (0.5, 0.7, 0.35, 0.25, 1.5, 2.0)
_TRIES = 3
"""Of the seeds for one second of the edit, in one round."""

_NEARLY_AS_LIKE = 0.08
_SHORTEST_S = 1.0
_SEARCH_SHARE = 0.15


def find_cut(match: Files, edit: Files, *, progress: Progress | None = None) -> Cut:
    """Finds the stretches of `match` that `edit` shows, from the pictures alone.

    Raises `UnusableVideo` for a file that cannot be read, and `BadInput` if the two seem swapped.
    """
    whole, edited = _probe(match, "match"), _probe(edit, "edit")
    check_lengths(whole.duration_s, edited.duration_s)

    def stage(name: str, begin: float, end: float) -> Callable[[float], None]:
        return lambda share: progress(name, begin + share * (end - begin)) if progress else None

    read = 1 - _SEARCH_SHARE
    half_read = read * edited.duration_s / (whole.duration_s + edited.duration_s)
    with (
        filmed(edited, EDIT, stage("Reading the edit", 0, half_read)) as edit_film,
        filmed(whole, MATCH, stage("Reading the match", half_read, read)) as match_film,
    ):
        return compare(match_film, edit_film, stage("Comparing them", read, 1))


def _probe(path: Files, role: str) -> Source:
    try:
        return probe(path)
    except UnusableVideo as error:
        raise UnusableVideo(f"The {role} cannot be used. {error}") from error


def compare(match: Film, edit: Film, progress: Callable[[float], None]) -> Cut:
    with threadpool_limits(1):  # the products are small, and threads would only wait for each other
        trails = _trails(match, edit, progress)
    return Cut(tuple(sorted(_clips(trails), key=lambda clip: clip.in_edit.start_s)))


def _trails(match: Film, edit: Film, progress: Callable[[float], None]) -> list[Trail]:
    """Tries the plainest edit first, and the costlier guesses only on what is still unexplained."""
    index, trails = Index(match), list[Trail]()
    plain, cropped = framings(match, edit)

    def usual() -> list[Framing]:
        """An editor who crops one clip has mostly cropped the others alike."""
        longest = sorted(trails, key=lambda trail: -trail.evidence_s)
        return distinct([*plain[:1], *(trail.seed.framing for trail in longest)])[:3]

    rounds: list[Callable[[], list[tuple[Framing, float]]]] = [
        lambda: [(framing, 1) for framing in plain],
        lambda: [(framing, 1) for framing in cropped],
        lambda: [(framing, 1) for framing in usual()[1:]],
        lambda: [(framing, speed) for framing in distinct(usual() + plain) for speed in _SPEEDS],
    ]
    for done, guesses in enumerate(rounds):
        moments_s, seeds = _unexplained_s(edit, trails), list[Seed]()
        for at, (framing, speed) in enumerate(tried := guesses()):
            seeds += index.seeds(moments_s, framing, speed)
            progress((done + at / len(tried) / 2) / len(rounds))
        for at, seed in enumerate(chosen := list(_likeliest(seeds))):
            if not any(_settles(trail, seed) for trail in trails) and (trail := follow(seed)):
                trails.append(trail)
            progress((done + 0.5 + at / len(chosen) / 2) / len(rounds))
    progress(1)
    return trails


def _unexplained_s(edit: Film, trails: Iterable[Trail]) -> Floats:
    moments_s = np.arange(_MOMENTS_S, edit.duration_s, _MOMENTS_S)
    for trail in trails:
        moments_s = moments_s[
            (moments_s < trail.start_s - _MOMENTS_S) | (moments_s > trail.end_s + _MOMENTS_S)
        ]
    return moments_s


def _likeliest(seeds: Iterable[Seed]) -> Iterator[Seed]:
    tries = Counter[int]()
    for seed in sorted(seeds, key=lambda seed: -seed.likeness):
        tries[int(seed.edit_s)] += 1
        if tries[int(seed.edit_s)] <= _TRIES:
            yield seed


def _settles(trail: Trail, seed: Seed) -> bool:
    """Whether the seed is needless: it says what the trail says, or is clearly the worse guess."""
    if not trail.start_s <= seed.edit_s <= trail.end_s:
        return False
    same = abs(trail.in_match_s(seed.edit_s) - seed.match_s) < 1
    return same or seed.likeness < trail.seed.likeness - _NEARLY_AS_LIKE


def _clips(trails: Iterable[Trail]) -> Iterator[Clip]:
    """A moment of the edit has one source. Where the match repeats itself, the longest trail takes it."""
    taken: list[Span] = []
    for trail in sorted(trails, key=lambda trail: (-trail.evidence_s, trail.seed.match_s)):
        start_s = trail.start_s
        for other in [*sorted(filter(trail.overlaps, taken), key=lambda s: s.start_s), Span(trail.end_s, 0)]:
            if other.start_s - start_s >= _SHORTEST_S:
                taken.append(free := Span(start_s, other.start_s))
                yield Clip(trail.in_match_s(free.start_s), trail.in_match_s(free.end_s), free)
            start_s = other.end_s
