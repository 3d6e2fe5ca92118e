"""The models that rank the library now, one for each mode."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from library.prepared import prepared
from ranking.models import ModelVersion, Release, SceneRelease, SceneVersion
from reelrank.models.ranker import Ranker
from reelrank.records import MODES, SUBSPACES


@dataclass(frozen=True, eq=False)
class Serving:
    ranker: Ranker
    version: ModelVersion | None = None
    """None for the prior."""

    @property
    def id(self) -> UUID | None:
        return self.version.id if self.version else None

    @property
    def name(self) -> str:
        return str(self.version).lower() if self.version else "the prior"

    @property
    def untrained(self) -> list[str]:
        """The subspaces that still use the prior."""
        return [name for name in SUBSPACES if name not in self.ranker.submodels]


PRIOR = Serving(Ranker())


@dataclass(frozen=True, eq=False)
class LiveModel:
    trained: dict[str, Serving]
    """By mode. The others have the prior."""

    scenes: dict[tuple[str, str], SceneVersion]
    """By sport and mode. The shared ones have an empty sport."""

    @property
    def with_scene(self) -> bool:
        return bool(self.scenes)

    def scene_for(self, sport: str, mode: str, backbone: str) -> SceneVersion | None:
        """The sport's own, or else the shared one, of those that can read this backbone's grids."""
        found = (self.scenes.get((each, mode)) for each in (sport, ""))
        return next((each for each in found if each and each.backbone == backbone), None)

    def of(self, mode: str) -> Serving:
        return self.trained.get(mode, PRIOR)

    @property
    def ranker(self) -> Ranker:
        """What a taste takes its scale from. Each video is still assessed by the model of its own mode."""
        return next(iter(self.trained.values()), PRIOR).ranker


def live_model() -> LiveModel:
    return _load(_releases())


@prepared
def _releases() -> QuerySet[Release, Any]:
    """All of them, since removing a sample can take away any."""
    scenes = SceneRelease.objects.values_list("created")
    return Release.objects.values_list("created").union(scenes, all=True).order_by("created")


@lru_cache(maxsize=2)
def _load(releases: tuple[Any, ...]) -> LiveModel:
    live = dict(Release.objects.order_by("id").values_list("mode", "model"))
    versions = ModelVersion.objects.defer("report").in_bulk([each for each in live.values() if each])
    found = {mode: version for mode in MODES if (version := versions.get(live.get(mode)))}
    return LiveModel({mode: Serving(each.ranker, each) for mode, each in found.items()}, _live_scenes())


def _live_scenes() -> dict[tuple[str, str], SceneVersion]:
    releases = SceneRelease.objects.order_by("id").values_list("sport", "mode", "model")
    live = {(sport, mode): model for sport, mode, model in releases}
    versions = SceneVersion.objects.defer("data").in_bulk([each for each in live.values() if each])
    return {place: versions[model] for place, model in live.items() if model in versions}
