"""Everyone's feedback rounds as a table, under pseudonyms: a row for each rally on a round's list."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from uuid import UUID

from django.db.models import QuerySet

from accounts.models import pseudonym
from feedback.models import Entry, Profile
from feedback.replay import history_of
from feedback.sessions import PastRound
from feedback.studies.models import Study
from feedback.studies.rounds import Ended, ended_rounds
from feedback.studies.taking_part import standing_after
from library.models import Video
from ranking.live_model import live_model
from ranking.sheets.export import FEATURE_COLUMNS, PLACE_COLUMNS, features_by_span, features_of
from ranking.sheets.segments import to_the_millisecond
from ranking.sheets.writing import Table, Value
from ranking.snapshot import snapshot
from reelrank.models.ranker import WEIGHED

_OF_A_ROUND = ("scope", "session", "round", "method", "m", "conf", "shown", "satisfied", "ra")
_COLUMNS = ("viewer", "profile", "study", *_OF_A_ROUND, *(f"weight_{name}" for name in WEIGHED))


def rounds_table(videos: QuerySet[Video], *, features: bool) -> Table:
    wanted = videos.in_bulk()
    rows = [*_of_profiles(wanted, features), *_of_studies(wanted, features)]
    return Table(
        "Rounds", (*_COLUMNS, "rank", *PLACE_COLUMNS, "satisfying", *FEATURE_COLUMNS * features), rows
    )


def _of_profiles(wanted: Mapping[UUID, Video], features: bool) -> Iterator[list[Value]]:
    """Profiles go by number, since their names could give their owners away."""
    model, measured = live_model(), cache(features_of)
    library = snapshot(model)
    with_rounds = Entry.objects.filter(kind=Entry.Kind.ROUND).values("profile")
    profiles = Profile.objects.filter(removed=None, pk__in=with_rounds)
    numbers: Counter[int] = Counter()
    for profile in sorted(profiles, key=lambda each: pseudonym(each.user_id)):
        numbers[profile.user_id] += 1
        for past in history_of(profile, model).rounds:
            head = [pseudonym(profile.user_id), numbers[profile.user_id], None, *_of_round(past)]
            for rally in dict.fromkeys([*past.listed, *past.marks]):
                video, scored = wanted.get(rally[0]), library.video(rally[0])
                if not video or not scored or rally[1] >= len(scored.spans_s):  # analysed again just now
                    continue
                place = to_the_millisecond(*scored.spans_s[rally[1]].tolist())
                rank = past.listed.index(rally) + 1 if rally in past.listed else None
                mark = past.marks[rally].satisfying if rally in past.marks else None
                values = measured(video).get(place, [None] * len(FEATURE_COLUMNS)) if features else []
                yield [*head, rank, str(video.id), video.title, *place, mark, *values]


def _of_round(past: PastRound) -> list[Value]:
    settings = past.settings
    return [
        *(past.place.scope, past.session, past.number, settings.method, settings.m, settings.conf),
        *(past.shown, past.satisfied, *_figures(past.ra, past.weights or {})),
    ]


def _of_studies(wanted: Mapping[UUID, Video], features: bool) -> Iterator[list[Value]]:
    """With the spans and features that each study froze."""
    for study in Study.objects.defer("ranker", "report").order_by("created"):
        parts, sessions = study.parts.defer("tested").in_bulk(), ended_rounds(study)
        for user_id, part_id in sorted(sessions, key=lambda key: (pseudonym(key[0]), key[1])):
            part, rounds = parts[part_id], sessions[user_id, part_id]
            if not (video := wanted.get(part.video_id)):
                continue
            measured = list(features_by_span(part.arrays["spans_s"], part.rated.video).items())
            for number, ended in enumerate(rounds, 1):
                weights = standing_after(study, video.id, rounds[:number]).taste.weights
                head = [pseudonym(user_id), None, study.name, *_of_ended(study, number, ended, weights)]
                marks = dict(ended["marks"])
                for rank, row in enumerate(ended["passing"] + ended["next_best"], 1):
                    place, values = measured[row]
                    yield [
                        *head,
                        rank,
                        str(video.id),
                        video.title,
                        *place,
                        marks.get(row),
                        *values * features,
                    ]


def _of_ended(study: Study, number: int, ended: Ended, weights: Mapping[str, float]) -> list[Value]:
    satisfied = sum(satisfying for row, satisfying in ended["marks"] if row in ended["passing"])
    return [
        *("study", 1, number, study.method, study.m, study.conf),
        *(len(ended["passing"]), satisfied, *_figures(ended["figures"]["ra"], weights)),
    ]


def _figures(ra: float | None, weights: Mapping[str, float]) -> list[Value]:
    return [each and round(each, 4) for each in (ra, *map(weights.get, WEIGHED))]
