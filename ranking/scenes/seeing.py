"""One video's grids and scene scores. All of it runs within `cache.in_use`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache as once
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import push
from library import footage
from library.models import Analysis
from library.playback import is_intact
from ranking.models import Scene, SceneVersion
from ranking.scenes import arrays, cache
from reelrank.errors import ReelrankError, UnusableVideo
from reelrank.media.source import Source
from reelrank.models.attention.model import SceneModel
from reelrank.records import Floats, Progress, Span
from reelrank.scene.choice import chosen_backbone, chosen_kind
from reelrank.scene.grids import Grids
from reelrank.weights import NoWeights

if TYPE_CHECKING:
    from reelrank.scene.backbones import Backbone

_FIRST_WAIT, _LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=6)
_SHOW_EVERY_S = 2


class Eyes:
    """Loads the backbone when a video first needs it: cached grids need no weights."""

    def __init__(self, progress: Progress) -> None:
        self._report, self._shown_at = progress, 0.0
        self._at: Analysis | None = None
        self.backbone: Callable[[], Backbone] = once(self._load)

    @contextmanager
    def attempt(self, analysis: Analysis) -> Iterator[None]:
        """A video that fails is put off for longer each time, and its page says why.

        It is put off in advance, so that a file which kills the decoder holds up no other. Of the
        errors that a video can cause, only `NoWeights` escapes.
        """
        own, self._at = Scene.objects.filter(analysis=analysis), analysis
        with transaction.atomic():
            put_off(own, "The work on its scenes was cut short.")
            _show(analysis, stage="Looking at the scenes", share=0)
        try:
            yield
        except (ReelrankError, OSError, Scene.DoesNotExist) as error:
            cause = f"{error.strerror or error}." if isinstance(error, OSError) else str(error)
            if not own.update(problem=cause):
                cache.drop(analysis.id)
            if isinstance(error, NoWeights):
                raise
        else:
            own.update(problem="", failures=0, retry_at=None)
        finally:
            self._at = None
            _show(analysis, stage="")

    def _progress(self, stage: str, share: float) -> None:
        self._report(stage, round(share, 2))
        if self._at and time.monotonic() - self._shown_at > _SHOW_EVERY_S:
            self._shown_at = time.monotonic()
            if not _show(self._at, stage=stage, share=share):
                raise UnusableVideo("The video was removed, or analysed again.")

    def _load(self) -> "Backbone":
        backbone = chosen_backbone(self._progress)
        Scene.objects.exclude(backbone__in=["", backbone.name]).update(backbone="")
        return backbone

    def grids(self, analysis: Analysis, model: SceneModel | None = None) -> Grids:
        """The frozen backbone's, or those that this model reads."""
        from reelrank.models.attention.fine_tuning import backbone_of
        from reelrank.scene.looking import write_grids

        seen_by = Scene.objects.get(analysis=analysis).backbone
        name = model.backbone if model else seen_by
        if seen_by.startswith(chosen_kind()) and (grids := cache.cached(analysis.id, name)):
            return grids
        source = _source_of(analysis)
        backbone = backbone_of(model, self.backbone()) if model else self.backbone()
        path = cache.path_of(analysis.id, backbone.name)
        with cache.handed_on(analysis.id, backbone.name) as earlier:
            grids = write_grids(source, _spans_of(analysis), backbone, path, self._progress, earlier)
        if not (model and model.tuned):
            arrays.write(analysis, "pooled", backbone.name, grids.pooled)
            Scene.objects.filter(analysis=analysis).update(backbone=backbone.name, rows=len(grids))
        return grids

    def pictures(self, analysis: Analysis, path: Path) -> Grids:
        from reelrank.scene.looking import write_pictures

        return write_pictures(
            _source_of(analysis), _spans_of(analysis), self.backbone(), path, self._progress
        )

    def scores(self, analysis: Analysis, version: SceneVersion, *, again: bool = False) -> Floats:
        """Of every row. They are kept, with the attention maps, so that a roll-back needs no work."""
        if not again and (stored := arrays.read(analysis, "scene", version.id)) is not None:
            return stored["score"]
        from reelrank.models.attention.scoring import attention, scores

        model = SceneModel.from_bytes(bytes(version.data))
        grids = self.grids(analysis, model)
        found = scores(model, grids)
        arrays.write_scores(analysis, version.id, found, grids.times_s, attention(model, grids))
        return found


@transaction.atomic
def _show(analysis: Analysis, **columns: object) -> bool:
    """On the video's own page. False if the analysis is gone."""
    push.notify(push.video_topic(analysis.video_id))
    return bool(Scene.objects.filter(analysis=analysis).update(**columns))


def _source_of(analysis: Analysis) -> Source:
    if not is_intact(analysis):
        raise UnusableVideo("The file is missing, or has changed since it was analysed.")
    return footage.analysed(analysis)


def _spans_of(analysis: Analysis) -> list[Span]:
    return [Span(*each) for each in analysis.spans_s.tolist()]


@transaction.atomic
def put_off(scenes: QuerySet[Scene], problem: str) -> None:
    for failures in sorted(set(scenes.values_list("failures", flat=True)), reverse=True):
        retry_at = timezone.now() + min(_FIRST_WAIT * 2**failures, _LONGEST_WAIT)
        scenes.filter(failures=failures).update(
            problem=problem, failures=min(failures + 1, 12), retry_at=retry_at
        )
