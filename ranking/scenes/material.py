"""How much the scene network has to learn from. Counts alone, since it is asked often."""

from collections import Counter, defaultdict
from typing import TypeAlias

from django.db.models import Count, Q, QuerySet

from library.models import Video
from ranking.models import Cut, Label

Material: TypeAlias = dict[str, dict[str, int]]
"""Segments by sport and by source. The empty sport counts all."""

ENOUGH = 40
"""Segments: to start a training unasked, and for people's word to overrule the crowd's."""

_GROWTH = 1.5


def material(videos: QuerySet[Video]) -> Material:
    scores = Label.objects.filter(video__in=videos, score__isnull=False).order_by()
    labelled = dict(scores.values_list("video").annotate(Count("start_s", distinct=True)))
    cut = set(Cut.objects.filter(video__in=videos, stretches__isnull=False).values_list("video", flat=True))
    columns = "id", "sport", "is_sample", "analysis__mode", "analysis__count"
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    judged = 0
    for video_id, sport, is_sample, mode, count in videos.exclude(analysis=None).values_list(*columns):
        own = Counter(labels=min(labelled.get(video_id, 0), count), cuts=count * (video_id in cut))
        if mode == Video.Mode.BROADCAST:
            judged += max(own.values())
            own["crowd"] = 0 if is_sample or video_id in cut else count
        for each in {"", sport}:
            counts[each] += own
    return {
        sport: {source: count for source, count in own.items() if source != "crowd" or judged < ENOUGH}
        for sport, own in counts.items()
    }


def videos_behind(sources: dict[str, int]) -> Q:
    """Those that give these weak labels."""
    crowd = Q(analysis__mode=Video.Mode.BROADCAST, is_sample=False) if "crowd" in sources else Q()
    return crowd | Q(cuts__stretches__isnull=False) if "cuts" in sources else crowd


def has_grown(now: Material, before: Material) -> bool:
    """By half, in any source of any sport. So all trainings together cost a few times the last."""
    return any(
        count >= max(ENOUGH, _GROWTH * before.get(sport, {}).get(source, 0))
        for sport, own in now.items()
        for source, count in own.items()
    )
