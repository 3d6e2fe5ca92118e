"""RA by round in viewers' own sessions. No taste is worked out, and no mark is read."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Max

from feedback import log
from feedback.lines import place_of
from feedback.models import Entry, Profile
from feedback.replay import history_in
from feedback.sessions import TEST, Place
from ranking.live_model import live_model
from ranking.snapshot import snapshot
from reelrank.experiments.figures import Means, averaged
from reelrank.taste.taste import METHOD

MOST_ROUNDS, MOST_PROFILES = 8, 1000
_KIND = Entry.Kind
_STEERING = (_KIND.ROUND, _KIND.SESSION, _KIND.SETTINGS, _KIND.RESET, _KIND.UNDO)


class RealRound(NamedTuple):
    method: str
    number: int
    figures: Means


def by_round(rounds: Iterable[RealRound]) -> dict[str, list[Means]]:
    """By method, from round 1 on."""
    found: defaultdict[str, defaultdict[int, list[Means]]] = defaultdict(lambda: defaultdict(list))
    for each in rounds:
        found[each.method][each.number].append(each.figures)
    return {
        method: [
            {"ra": None, **averaged(own[number]), "sessions": len(own[number])}
            for number in range(1, max(own) + 1)
        ]
        for method, own in found.items()
    }


def viewers_rounds() -> dict[str, list[Means]]:
    """Of the profiles that were used last. Only one whose log has moved on is read again."""
    entries = Entry.objects.filter(kind__in=_STEERING, profile__removed=None).order_by()
    latest = entries.values_list("profile").annotate(last=Max("id"), at=Max("created")).order_by("-last")
    return by_round(each for state in latest[:MOST_PROFILES] for each in _rounds_of(*state))


@lru_cache(maxsize=2 * MOST_PROFILES)
def _rounds_of(profile_id: UUID, *state: Any) -> list[RealRound]:
    entries = Entry.objects.filter(profile=profile_id, kind__in=_STEERING).order_by("id")
    numbers: Counter[Place] = Counter()
    rounds: dict[UUID, tuple[str, int, dict[str, Any]]] = {}
    method = METHOD
    for line in log.standing(list(map(log.Line._make, entries.values_list(*log.Line._fields)))):
        if line.kind == _KIND.SETTINGS:
            method = line.value.get("method", method)
        elif line.kind == _KIND.RESET:
            numbers, rounds = Counter(), {}
        elif line.kind == _KIND.SESSION:
            numbers[place_of(line)] = 0
        elif (place := place_of(line)) != TEST:  # whose rallies are picked to be doubtful, not to be good
            numbers[place] += 1
            if numbers[place] <= MOST_ROUNDS:
                rounds[line.client_id] = method, numbers[place], line.value
    # Rounds from version 0.1 do not hold their count, so it comes from their marks.
    counted = {}
    if any("satisfied" not in value for *_, value in rounds.values()):
        history = history_in(Profile.objects.get(pk=profile_id), snapshot(live_model()))
        counted = {past.id: past.satisfied for past in history.rounds}
    found = []
    for key, (method, number, value) in rounds.items():
        shown, satisfied = len(value["passing"]), counted.get(key, sum(value.get("satisfied", {}).values()))
        found.append(RealRound(method, number, {"ra": satisfied / shown if shown else None, "listed": shown}))
    return found
