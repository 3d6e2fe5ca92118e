"""Everyone's feedback rounds as a table, under pseudonyms: a row for each rally on a round's list."""

from collections import Counter
from functools import cache

from django.db.models import QuerySet

from accounts.models import pseudonym
from feedback.models import Entry, Profile
from feedback.replay import history_of
from feedback.sessions import PastRound
from library.models import Video
from ranking.live_model import live_model
from ranking.sheets.export import FEATURE_COLUMNS, PLACE_COLUMNS, features_of
from ranking.sheets.segments import to_the_millisecond
from ranking.sheets.writing import Table, Value
from ranking.snapshot import snapshot
from reelrank.records import SUBSPACES

_OF_A_ROUND = ("scope", "session", "round", "method", "m", "conf", "shown", "satisfied", "ra")
_COLUMNS = ("viewer", "profile", *_OF_A_ROUND, *(f"weight_{name}" for name in SUBSPACES))


def rounds_table(videos: QuerySet[Video], *, features: bool) -> Table:
    """Profiles go by number, since their names could give their owners away."""
    model, wanted, measured = live_model(), videos.in_bulk(), cache(features_of)
    library = snapshot(model)
    with_rounds = Entry.objects.filter(kind=Entry.Kind.ROUND).values("profile")
    profiles = Profile.objects.filter(removed=None, pk__in=with_rounds)
    numbers: Counter[int] = Counter()
    rows: list[list[Value]] = []
    for profile in sorted(profiles, key=lambda each: pseudonym(each.user_id)):
        numbers[profile.user_id] += 1
        for past in history_of(profile, model).rounds:
            head = [pseudonym(profile.user_id), numbers[profile.user_id], *_of_round(past)]
            for rally in dict.fromkeys([*past.listed, *past.marks]):
                video, scored = wanted.get(rally[0]), library.video(rally[0])
                if not video or not scored or rally[1] >= len(scored.spans_s):  # analysed again just now
                    continue
                place = to_the_millisecond(*scored.spans_s[rally[1]].tolist())
                rank = past.listed.index(rally) + 1 if rally in past.listed else None
                mark = past.marks[rally].satisfying if rally in past.marks else None
                values = measured(video).get(place, [None] * len(FEATURE_COLUMNS)) if features else []
                rows.append([*head, rank, str(video.id), video.title, *place, mark, *values])
    return Table(
        "Rounds", (*_COLUMNS, "rank", *PLACE_COLUMNS, "satisfying", *FEATURE_COLUMNS * features), rows
    )


def _of_round(past: PastRound) -> list[Value]:
    settings, weights = past.settings, past.weights or {}
    figures = [past.ra, *map(weights.get, SUBSPACES)]
    return [
        *(past.place.scope, past.session, past.number, settings.method, settings.m, settings.conf),
        *(past.shown, past.satisfied, *(each and round(each, 4) for each in figures)),
    ]
