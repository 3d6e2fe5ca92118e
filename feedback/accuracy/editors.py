"""How well the live models order what editors kept."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from library.models import Video
from ranking.cuts import weak_labels
from ranking.live_model import live_model
from ranking.models import Cut
from ranking.snapshot import Snapshot, snapshot
from reelrank.experiments.figures import averaged
from reelrank.models.metrics import pairwise_accuracy


def against_editors() -> dict[str, Any] | None:
    """None until an edit has kept some rallies of a video and dropped others."""
    cuts = tuple(Cut.objects.filter(stretches__isnull=False).order_by("id").values_list("id", "created"))
    return _measured(snapshot(live_model()), cuts) if cuts else None


@lru_cache(maxsize=1)
def _measured(library: Snapshot, cuts: tuple[Any, ...]) -> dict[str, Any] | None:
    labels = weak_labels(Video.objects.all())
    library.load(each.video_id for each in labels)
    figures = []
    for analysis, kept in labels.items():
        video = library.video(analysis.video_id)
        if video and video.analysis.revision == analysis.revision and len(set(kept)) > 1:
            # The scene network learns from these very cuts, so it would be tested on its own lessons.
            scores = replace(video.assessment, scene=None).combined()
            figures.append({"pairwise": pairwise_accuracy(scores, kept)})
    return {**averaged(figures), "videos": len(figures)} if figures else None
