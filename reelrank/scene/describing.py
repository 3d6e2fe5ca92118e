"""Adding looks and scene scores to analyses, with no library."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from reelrank.errors import BadInput
from reelrank.media.probe import probe
from reelrank.media.source import Files
from reelrank.models.attention.fine_tuning import backbone_of
from reelrank.models.attention.model import LIMIT_BYTES, SceneModel
from reelrank.models.attention.scoring import scores
from reelrank.records import Analysis, Progress
from reelrank.scene.choice import chosen_backbone
from reelrank.scene.components import Components
from reelrank.scene.grids import Singles
from reelrank.scene.looking import write_grids
from reelrank.scene.model_file import SceneFile

File: TypeAlias = str | os.PathLike[str]
Model: TypeAlias = File | SceneFile | SceneModel | None


def look(
    path: Files, analysis: Analysis, model: Model = None, *, progress: Progress | None = None
) -> Analysis:
    """The analysis of this file with its `looks`, and its `scene` scores if `model` was made for its mode.

    `model` is an exported scene model's path. The looks mean something within this video alone: for a
    taste that carries from one video to another, use `look_together`. Raises `NoWeights` if the backbone
    cannot be had.
    """
    return look_together([(path, analysis)], model, progress=progress)[0]


def look_together(
    videos: Iterable[tuple[Files, Analysis]], model: Model = None, *, progress: Progress | None = None
) -> list[Analysis]:
    """As `look`, for (path, analysis) pairs, with looks that mean the same in all of them."""
    videos, file, report = list(videos), _opened(model), progress or (lambda *_: None)
    sources = [probe(path) for path, _ in videos]
    if any(abs(own.duration_s - each.duration_s) > 1 for own, (_, each) in zip(sources, videos, strict=True)):
        raise BadInput("The analysis is of another video: its length is not the file's.")
    if not any(analysis.segments for _, analysis in videos):
        return [analysis for _, analysis in videos]
    backbone = chosen_backbone(report)
    backbone = backbone_of(file.model, backbone) if file else backbone
    found: list[tuple[Analysis, Singles]] = []
    with TemporaryDirectory(prefix="reelrank-") as folder:
        for source, (_, analysis) in zip(sources, videos, strict=True):
            grids = write_grids(
                source,
                analysis.segments,
                backbone,
                Path(folder, "grids"),
                lambda stage, share: report(stage, (len(found) + share) / len(videos)),
            )
            scene = scores(file.model, grids) if file and analysis.mode in file.modes else None
            found.append((replace(analysis, scene=scene), grids.pooled))
    components = Components.fit(pooled for _, pooled in found)
    return [replace(analysis, looks=components.of(pooled)) for analysis, pooled in found]


def _opened(model: Model) -> SceneFile | None:
    if model is None or isinstance(model, SceneFile):
        return model
    if isinstance(model, SceneModel):
        return SceneFile.from_bytes(model.to_bytes())
    try:
        with Path(model).open("rb") as file:
            return SceneFile.from_bytes(file.read(LIMIT_BYTES + 1))
    except OSError as error:
        raise BadInput(f"Cannot read the scene model {Path(model).name}: {error.strerror}.") from error
