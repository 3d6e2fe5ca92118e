"""Model files of both kinds."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from ranking import versions
from ranking.models import ModelVersion, SceneVersion
from ranking.scenes import versions as scene_versions
from reelrank.scene.model_file import holds_scene_model


def imported(data: bytes) -> ModelVersion | SceneVersion:
    return (scene_versions if holds_scene_model(data) else versions).import_model(data)


def exported(model: ModelVersion | SceneVersion) -> bytes:
    return scene_versions.exported(model) if isinstance(model, SceneVersion) else model.ranker.to_bytes()


def download(model: ModelVersion | SceneVersion) -> HttpResponse:
    disposition = content_disposition_header(True, f"reelrank-{slugify(str(model))}.safetensors")
    headers = {"Content-Disposition": disposition}
    return HttpResponse(exported(model), "application/octet-stream", headers=headers)
