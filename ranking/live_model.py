"""The model that ranks the library now, and its scores."""

from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from django.db import IntegrityError, transaction

from library.models import Analysis
from ranking.models import ModelVersion, Scores
from reelrank.models.ranker import SCORING_VERSION, Assessment, Ranker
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

    def assess(self, analysis: Analysis) -> Assessment:
        """Of the rows that are kept."""
        key = {
            "analysis": analysis,
            "revision": analysis.revision,
            "model": self.version,
            "version": SCORING_VERSION,
        }
        if stored := Scores.objects.filter(**key).values_list("data", flat=True).first():
            return Assessment.from_bytes(bytes(stored))
        assessment = self.ranker.assess(analysis.measures)
        try:
            with transaction.atomic():
                Scores.objects.filter(analysis=analysis).delete()
                Scores.objects.create(**key, data=assessment.to_bytes())
        except IntegrityError:
            pass  # the analysis or the model was replaced meanwhile, and a push is on its way
        return assessment


def live_model() -> LiveModel:
    return _load(ModelVersion.objects.order_by("-created").values_list("id", flat=True).first())


@lru_cache(maxsize=2)
def _load(model_id: UUID | None) -> LiveModel:
    version = ModelVersion.objects.filter(pk=model_id).first() if model_id else None
    return LiveModel(Ranker.from_bytes(bytes(version.data)) if version else Ranker(), version)
