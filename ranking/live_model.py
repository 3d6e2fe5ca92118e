"""The model that ranks the library now."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from library.prepared import prepared
from ranking.models import ModelVersion
from reelrank.models.ranker import Ranker
from reelrank.records import SUBSPACES


@dataclass(frozen=True, eq=False)
class LiveModel:
    ranker: Ranker
    version: ModelVersion | None
    """None for the prior."""

    @property
    def untrained(self) -> list[str]:
        """The subspaces that still use the prior."""
        return [name for name in SUBSPACES if name not in self.ranker.submodels]


def live_model() -> LiveModel:
    return _load(*_latest_id())


@prepared
def _latest_id() -> QuerySet[ModelVersion, Any]:
    return ModelVersion.objects.order_by("-created").values_list("id")[:1]


@lru_cache(maxsize=2)
def _load(model_id: UUID | str | None = None) -> LiveModel:
    version = ModelVersion.objects.filter(pk=model_id).first() if model_id else None
    return LiveModel(Ranker.from_bytes(bytes(version.data)) if version else Ranker(), version)
