"""The models that rank the library now, one for each mode."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from library.prepared import prepared
from ranking.models import ModelVersion, Release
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
    return Release.objects.order_by("id").values_list("created")


@lru_cache(maxsize=2)
def _load(releases: tuple[Any, ...]) -> LiveModel:
    live = dict(Release.objects.order_by("id").values_list("mode", "model"))
    versions = ModelVersion.objects.defer("report").in_bulk([each for each in live.values() if each])
    found = {mode: version for mode in MODES if (version := versions.get(live.get(mode)))}
    return LiveModel({mode: Serving(each.ranker, each) for mode, each in found.items()})
