"""From stored stretches to the segments of the current analysis."""

from collections import defaultdict

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from library.models import Analysis, Video
from ranking.models import Cut
from reelrank.cuts.cut import made_the_cut
from reelrank.records import Floats


def shown(analysis: Analysis, stretches: list[list[float]]) -> NDArray[np.bool_]:
    """For each row of `analysis.kept`, whether it made this cut."""
    rallies = (analysis.rallies[row] for row in analysis.kept)
    return made_the_cut(stretches, ([rally["span"], *rally["replays"]] for rally in rallies))


def weak_labels(videos: QuerySet[Video]) -> dict[Analysis, Floats]:
    """For each row of `analysis.kept`, the share of that video's edits that show it.

    Videos with no cut or no analysis are absent. The oldest comes first.
    """
    cuts = Cut.objects.filter(video__in=videos, stretches__isnull=False)
    by_video = defaultdict(list)
    for video_id, stretches in cuts.values_list("video", "stretches"):
        by_video[video_id].append(stretches or [])
    analyses = Analysis.objects.filter(video__in=by_video).select_related("video__collection")
    return {
        analysis: np.mean([shown(analysis, each) for each in by_video[analysis.video_id]], axis=0)
        for analysis in analyses.order_by("video__created", "video")
    }
