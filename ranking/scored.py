"""What one model makes of one analysis, with all else that a list needs of it, as arrays."""

from collections.abc import Collection
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

import numpy as np
import safetensors.numpy
from django.db import IntegrityError, OperationalError, transaction
from numpy.typing import NDArray

from library.models import Analysis
from library.rows import row_at
from ranking.live_model import LiveModel, Serving
from ranking.models import Scene, Scores
from ranking.scenes.arrays import pictured
from reelrank.models.measures import named
from reelrank.models.ranker import SCORING_VERSION, Assessment
from reelrank.moments import Signatures
from reelrank.records import EXTRAS, FEATURES, Floats

_BATCH = 50  # analyses to a transaction


@dataclass(frozen=True, eq=False)
class Scored:
    """An analysis's rows count every rally. An assessment's indices count only those that are kept."""

    analysis: Analysis
    """Without its segments, which are slow to parse and large once parsed."""

    spans_s: Floats
    """By row."""

    kept: NDArray[np.int_]
    """The row at each index. The rest is by index."""

    assessment: Assessment
    playback_s: Floats
    values: Floats
    signatures: Signatures
    replays: Floats
    """The index, start and end of each."""

    @cached_property
    def _rows(self) -> dict[tuple[float, float], int | None]:
        """Most entries hold a rally's own span."""
        spans_s = self.spans_s.tolist()
        return {(spans_s[row][0], spans_s[row][1]): row for row in self.kept.tolist()}

    @cached_property
    def indices(self) -> list[int | None]:
        """By row; None for one that is left out."""
        found = {row: index for index, row in enumerate(self.kept.tolist())}
        return [found.get(row) for row in range(len(self.spans_s))]

    def row_at(self, start_s: float, end_s: float) -> int | None:
        """The row that an entry on this span applies to."""
        if (start_s, end_s) not in self._rows:
            self._rows[start_s, end_s] = row_at(
                self.spans_s, self.kept, self.analysis.redrawn, start_s, end_s
            )
        return self._rows[start_s, end_s]

    def rally(self, index: int) -> dict[str, Any]:
        """As `Analysis.rallies` gives it."""
        values = self.values[index].tolist()
        return {
            "span": self.spans_s[self.kept[index]].tolist(),
            "playback": self.playback_s[index].tolist(),
            "replays": self.replays[self.replays[:, 0] == index, 1:].tolist(),
            "features": named(FEATURES, values[: len(FEATURES)]),
            "extras": named(EXTRAS, values[len(FEATURES) :]),
        }


def load_scored(model: LiveModel, video_ids: Collection[UUID]) -> dict[UUID, Scored]:
    """Those of these videos that are analysed. What is not stored yet is computed and stored."""
    ids = list(video_ids)
    found: dict[UUID, Scored] = {}
    for first in range(0, len(ids), _BATCH):
        analyses = list(Analysis.objects.filter(video__in=ids[first : first + _BATCH]).defer("segments"))
        rows = Scores.objects.filter(analysis__in=analyses, version=SCORING_VERSION)
        read = rows.values_list("revision", "analysis__mode", "model", "data")
        stored = {revision: bytes(data) for revision, mode, by, data in read if by == model.of(mode).id}
        if lacking := [each for each in analyses if each.revision not in stored]:
            stored |= _store(model, lacking)
        found |= {
            each.video_id: _unpacked(model.of(each.mode), each, stored[each.revision])
            for each in analyses
            if each.revision in stored
        }
    return found


def _store(model: LiveModel, analyses: list[Analysis]) -> dict[UUID, bytes]:
    """By revision, as the caller read it: segments never change, so a later edit does not matter."""
    rows, scenes = [], Scene.objects.in_bulk([each.id for each in analyses])
    for each in analyses:
        with suppress(Analysis.DoesNotExist):
            # Only the copy loads the segments.
            data = _packed(model.of(each.mode), copy(each), scenes.get(each.id))
            key = {"analysis": each, "revision": each.revision, "model_id": model.of(each.mode).id}
            rows.append(Scores(**key, version=SCORING_VERSION, data=data))
    try:
        with transaction.atomic():
            Scores.objects.filter(analysis__in=analyses).delete()
            Scores.objects.bulk_create(rows)
    except IntegrityError:
        pass  # an analysis or the model was replaced meanwhile, and a push is on its way
    except OperationalError:
        pass  # the disk is full or the database locked, and the page can do without
    return {row.revision: bytes(row.data) for row in rows}


def _packed(model: Serving, analysis: Analysis, scene: Scene | None) -> bytes:
    measures, rallies = pictured(analysis, scene), [analysis.rallies[row] for row in analysis.kept]
    assessment = model.ranker.assess(measures)
    replays = [[index, *span] for index, rally in enumerate(rallies) for span in rally["replays"]]
    arrays = {
        "standard": assessment.standard,
        "subspaces": assessment.subspaces,
        "spans_s": analysis.spans_s,
        "kept": np.array(analysis.kept, np.int32),
        "playback_s": np.array([rally["playback"] for rally in rallies], float).reshape(-1, 2),
        "values": np.c_[measures.features, measures.extras].astype(np.float32),
        "signatures": analysis.signatures,
        "replays": np.array(replays, float).reshape(-1, 3),
        "scene": assessment.scene,
        "looks": assessment.looks,
    }
    return safetensors.numpy.save(
        {name: np.ascontiguousarray(array) for name, array in arrays.items() if array is not None}
    )


def _unpacked(model: Serving, analysis: Analysis, data: bytes) -> Scored:
    arrays: dict[str, Any] = safetensors.numpy.load(data)
    parts = {name: arrays.pop(name, None) for name in ("standard", "subspaces", "scene", "looks")}
    assessment = Assessment(
        **parts, name=analysis.video_id, by=model.ranker, general=analysis.mode == "general"
    )
    return Scored(analysis, assessment=assessment, **arrays)
