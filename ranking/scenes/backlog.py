"""What scene work is left. It follows from the library as it stands, so nothing can be missed or lost."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from library.models import Analysis, Collection
from ranking.consent import teaching_videos
from ranking.live_model import live_model
from ranking.models import Basis, Scene, SceneVersion
from ranking.scenes import arrays
from reelrank.scene.choice import chosen_kind


@dataclass(frozen=True, eq=False)
class Standing:
    """A `Scene`, with what bears on it."""

    scene: Scene
    analysis: Analysis
    """Its id, video and mode alone."""

    sport: str
    viewers: str
    """Who may learn from it: all, one owner, or the people of one collection."""

    @classmethod
    def of(cls, scenes: QuerySet[Scene]) -> list[Self]:
        """The newest video first."""
        teaching = set(teaching_videos().values_list("id", flat=True))
        video, collection = "analysis__video", "analysis__video__collection"
        rows: Any = scenes.order_by(f"-{video}__created").annotate(
            video=F(video),
            mode=F("analysis__mode"),
            sport=F(f"{video}__sport"),
            collection=F(collection),
            **{name: F(f"{collection}__{name}") for name in ("owner", "audience")},
        )
        found = []
        for row in rows:
            private = row.audience == Collection.Audience.PRIVATE
            own = f"owner {row.owner}" if private else f"collection {row.collection}"
            analysis = Analysis(id=row.analysis_id, video_id=row.video, mode=row.mode)
            found.append(cls(row, analysis, row.sport, "all" if row.video in teaching else own))
        return found

    @property
    def seen(self) -> bool:
        return self.scene.backbone.startswith(chosen_kind())

    @property
    def is_due(self) -> bool:
        return not self.seen or self.scene.borrows or bool(self.scene.problem)

    @property
    def circle(self) -> str:
        """The videos of one circle share a basis."""
        return f"{self.scene.backbone}: {self.viewers}"

    @property
    def shared_circle(self) -> str:
        return f"{self.scene.backbone}: all"


def enrol() -> None:
    """Give every analysis its `Scene`."""
    if (lacking := Analysis.objects.filter(scene=None).values_list("id", flat=True)).exists():
        with transaction.atomic():
            Scene.objects.bulk_create(Scene(analysis_id=each) for each in lacking)


def with_models(scenes: QuerySet[Scene]) -> list[tuple[Standing, SceneVersion | None]]:
    """Each with the model that should rank it."""
    live = live_model()
    return [
        (each, live.scene_for(each.sport, each.analysis.mode, each.scene.backbone))
        for each in Standing.of(scenes)
    ]


@transaction.atomic
def settle(scenes: QuerySet[Scene], *, at_once: bool = False) -> None:
    """Rank these by their models, where those have scored them.

    The others keep an earlier model's scores until then, unless those must go `at_once`.
    """
    changed = []
    for each, model in with_models(scenes):
        scored = model and arrays.path_of(each.analysis, "scene", model.id).exists()
        model_id = model.id if model and scored else None
        if model_id != each.scene.model_id and (scored or at_once or not model):
            each.scene.model_id = model_id
            changed.append(each.scene)
    arrays.publish(changed, "model")


class Backlog:
    def __init__(self) -> None:
        self._all = with_models(Scene.objects.filter(analysis__video__binned=None))
        self.bases = {each.circle: each for each in Basis.objects.defer("data")}

    def __bool__(self) -> bool:
        return bool(self.videos or self.circles_behind or self.bases.keys() - self.circles.keys())

    @cached_property
    def videos(self) -> list[Standing]:
        """To see, to score or to clear of a problem, less those that failed a short while ago."""
        now = timezone.now()
        return [
            each
            for each, model in self._all
            if (each.is_due or each.scene.model_id != (model.id if model else None))
            and (each.scene.retry_at or now) <= now
        ]

    @cached_property
    def circles(self) -> Mapping[str, list[Standing]]:
        """The shared ones first, since the others are aligned to them."""
        found = defaultdict(list)
        for each, _ in sorted(self._all, key=lambda pair: pair[0].viewers != "all"):
            if each.seen and each.scene.rows:
                found[each.circle].append(each)
        return dict(found)

    @property
    def circles_behind(self) -> list[str]:
        return [
            circle
            for circle, members in self.circles.items()
            if self.needs_fit(circle) or any(each.scene.looks != self.bases[circle].id for each in members)
        ]

    def needs_fit(self, circle: str) -> bool:
        """A new basis re-ranks the whole circle, so it waits until that has doubled, or a video has left."""
        members = self.circles[circle]
        shared = self.bases.get(members[0].shared_circle)
        if not (basis := self.bases.get(circle)) or (shared and shared.id not in (basis.id, basis.shared_id)):
            return True
        fitted = set(basis.videos)
        if any(self._viewers.get(each, "all") not in ("all", members[0].viewers) for each in fitted):
            return True
        known = sum(each.scene.rows for each in members if str(each.analysis.video_id) in fitted)
        return sum(each.scene.rows for each in members) >= 2 * known

    @cached_property
    def _viewers(self) -> dict[str, str]:
        return {str(each.analysis.video_id): each.viewers for each, _ in self._all}
