"""Adding a model version, testing it against the live one, and making it live."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Max

from accounts import push
from accounts.models import User
from library.models import Video
from ranking.labels import Ratings, ratings_of
from ranking.live_model import Serving, live_model
from ranking.models import HeldOut, ModelVersion, Release
from reelrank.errors import BadInput
from reelrank.models.contest import Contest, contest
from reelrank.models.held_out import Tested
from reelrank.models.ranker import SCORING_VERSION, Ranker
from reelrank.records import MODES, Floats
from reelrank.spans import covering_row


@transaction.atomic
def add_version(ranker: Ranker, **columns: Any) -> ModelVersion:
    last = ModelVersion.objects.aggregate(last=Max("number", default=0))["last"]
    modes = [mode for mode in MODES if mode in ranker.modes]
    push.notify(push.TRAINING)
    return ModelVersion.objects.create(
        number=last + 1, data=ranker.to_bytes(), version=SCORING_VERSION, modes=modes, **columns
    )


@transaction.atomic
def release(mode: str, model: ModelVersion | None, user: User | None = None) -> None:
    """None puts the prior back. Open pages re-rank."""
    if model and mode not in model.modes:
        raise BadInput(f"{model} was not made for {mode} video.")
    if live_model().of(mode).version != model:
        Release.objects.create(mode=mode, model=model, user=user)
        push.notify(push.MODEL)


def import_model(data: bytes) -> ModelVersion:
    """It may have been trained on this library's own scores, so no figure makes it live by itself."""
    ranker = Ranker.from_bytes(data)
    if not (ranker.submodels and ranker.modes):
        raise BadInput("This model has learned nothing: it is the prior, which every library has.")
    contests: dict[str, Any] = {}
    for mode in ranker.modes:
        ratings = ratings_of(Video.objects.filter(analysis__mode=mode))
        contests |= against_live(mode, ratings, [ranker.score(each.analysis.measures) for each in ratings])[1]
    return add_version(ranker, rallies=0, imported=True, contests=contests)


def against_live(
    mode: str, ratings: Sequence[Ratings], scores: Sequence[Floats]
) -> tuple[Contest | None, dict[str, Any]]:
    """The result, and the same as `ModelVersion.contests` holds it."""
    live = live_model().of(mode)
    result = contest([each.truth for each in ratings], scores, unseen_scores(live, ratings))
    return result, {mode: asdict(result) | {"rival": live.name}} if result else {}


def unseen_scores(model: Serving, ratings: Sequence[Ratings]) -> list[Floats]:
    """A model's score of each rally, as if it had not been trained on it. NaN where that cannot be had."""
    seen = set(model.version.videos.values_list("id", flat=True)) if model.version else set()
    held_out = {each.video_id: each for each in HeldOut.objects.filter(model=model.version)}
    scores = []
    for analysis in (each.analysis for each in ratings):
        if analysis.video_id not in seen:
            scores.append(model.ranker.score(analysis.measures))
        else:
            scores.append(_as_held_out(held_out.get(analysis.video_id), analysis.spans_s[analysis.kept]))
    return scores


def _as_held_out(stored: HeldOut | None, spans_s: Floats) -> Floats:
    if stored is None:
        return np.full(len(spans_s), np.nan)
    then_s, scores = np.array(stored.spans_s), Tested.from_bytes(bytes(stored.data)).assessment.combined()
    rows = (covering_row(then_s, *span_s) for span_s in spans_s)
    return np.array([np.nan if row is None else scores[row] for row in rows])
