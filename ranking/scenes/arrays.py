"""What is kept of a video's scenes outside the cache. Each array has an entry for every row.

A file is named for what made it and is written before the `Scene` points to it, so none changes in use.
"""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from django.conf import settings
from django.db import transaction
from numpy.typing import NDArray

from accounts import push
from library.models import Analysis
from ranking.models import Scene
from reelrank.models.measures import Measures
from reelrank.records import Floats
from reelrank.scene.grids import FRAMES, Singles

Kind = Literal["pooled", "looks", "scene"]
"""Made by a backbone, a basis and a model."""

_SCORED = np.dtype([("score", float), ("times_s", float, FRAMES), ("maps", np.uint8, (FRAMES, 6, 6))])


def path_of(analysis: Analysis, kind: Kind, maker: object) -> Path:
    return analysis.folder / f"{kind}-{maker}.npy"


def write(analysis: Analysis, kind: Kind, maker: object, array: NDArray[Any]) -> None:
    path = path_of(analysis, kind, maker)
    np.save(part := path.with_stem(f".{path.stem}"), array)
    part.replace(path)


def write_scores(
    analysis: Analysis, model_id: uuid.UUID, scores: Floats, times_s: Floats, maps: Singles
) -> None:
    table = np.empty(len(scores), _SCORED)
    table["score"], table["times_s"], table["maps"] = scores, times_s, (255 * maps).round()
    write(analysis, "scene", model_id, table)


def read(analysis: Analysis, kind: Kind, maker: object) -> NDArray[Any] | None:
    """None if there is none, as when a new analysis has just taken this one's place."""
    try:
        return np.load(path_of(analysis, kind, maker), mmap_mode="r") if maker else None
    except FileNotFoundError:
        return None


def forget(kind: Kind, maker: object) -> None:
    """Of every video."""
    for path in settings.DATA_DIR.glob(f"videos/*/pictures/*/{kind}-{maker}.npy"):
        path.unlink(missing_ok=True)


@transaction.atomic
def publish(scenes: Sequence[Scene], field: str) -> None:
    """Save one field that bears on rankings. Stored scores and tastes follow the new revisions."""
    if scenes:
        Scene.objects.bulk_update(scenes, [field], batch_size=200)
        revised = [Analysis(id=each.analysis_id, revision=uuid.uuid4()) for each in scenes]
        Analysis.objects.bulk_update(revised, ["revision"], batch_size=200)
        push.notify(push.MODEL)


def pictured(analysis: Analysis, scene: Scene | None) -> Measures:
    """The analysis's measures, with the scene scores and the looks that it has."""
    if not (scene and analysis.kept):
        return analysis.measures
    scored, looks = read(analysis, "scene", scene.model_id), read(analysis, "looks", scene.looks)
    return replace(
        analysis.measures,
        scene=None if scored is None else np.array(scored["score"][analysis.kept]),
        looks=None if looks is None else np.array(looks[analysis.kept], float),
    )


def attention_of(analysis: Analysis, row: int) -> tuple[Floats, NDArray[np.uint8]] | None:
    """The times of a row's ten frames, and the weights (10, 6, 6) of their regions, from 0 to 255."""
    model_id = Scene.objects.filter(analysis=analysis.id).values_list("model", flat=True).first()
    if (scored := read(analysis, "scene", model_id)) is None or not 0 <= row < len(scored):
        return None
    return np.array(scored[row]["times_s"]), np.array(scored[row]["maps"])
