"""The order in which a rater meets a video's rallies."""

import hashlib

import numpy as np

from accounts.models import User
from library.models import Analysis
from ranking.desk.sittings import scorable
from ranking.labels import ratings_of
from ranking.live_model import live_model
from ranking.snapshot import snapshot
from reelrank.models.uncertainty import least_sure_first

_SHUFFLED = 10


def random_order(user: User, analysis: Analysis) -> list[int]:
    """The rows that are kept. Each draws its own lot, so leaving one out moves no other."""

    def lot(row: int) -> bytes:
        return hashlib.sha256(f"{user.pk} {analysis.video_id} {row}".encode()).digest()

    return sorted(analysis.kept, key=lot)


def unsure_order(user: User, analysis: Analysis) -> list[int]:
    """Depends on which rallies have a score, never on its value. Each ten are in the rater's own order."""
    library, own = snapshot(live_model()), random_order(user, analysis)
    labelled = ratings_of(scorable(user).filter(analysis__mode=analysis.mode))
    library.load(each.analysis.video_id for each in labelled)
    standard = library.model.of(analysis.mode).ranker.assess(analysis.measures).standard
    known = [
        video.assessment.standard[np.isfinite(each.truth)]
        for each in labelled
        if (video := library.video(each.analysis.video_id))
        and video.analysis.revision == each.analysis.revision
    ]
    ranked = least_sure_first(standard, np.vstack([standard[:0], *known]))
    tens = {analysis.kept[index]: place // _SHUFFLED for place, index in enumerate(ranked)}
    return sorted(own, key=tens.__getitem__)
