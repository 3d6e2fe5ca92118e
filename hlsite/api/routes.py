"""All resources as one API, and its OpenAPI description."""

import json
import re
from functools import cache
from typing import Any, NoReturn

from django.http import HttpRequest
from django.urls import include, path
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser
from ninja.renderers import JSONRenderer
from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from hlsite.api import (
    collections,
    labels,
    links,
    marks,
    me,
    media,
    notes,
    profiles,
    rallies,
    reel_files,
    reels,
    segments,
    server,
    uploads,
    videos,
)
from hlsite.api.errors import MEANINGS, Refused
from hlsite.api.gate import ROOT

_MODULES = (me, collections, uploads, videos, media, segments, notes, rallies, marks, profiles, labels)
_RESOURCES = [each.resource for each in (*_MODULES, reels, reel_files, links, server)]
_FAULTS_NAMED = 20
_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


class Refusal(BaseModel):
    status: int
    cause: str = Field(description="In words that can be shown to the user.")
    fields: dict[str, str] = Field(description="The fault of each field or parameter, where that is known.")


class _StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        """Python's own parser takes NaN and lone surrogates, which no database stores."""
        if _NUL.search(request.body):
            raise Refused(422, "A text cannot hold the character NUL.")
        return from_json(request.body, allow_inf_nan=False)


class _QuickJson(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data, inf_nan_mode="null")


class _Api(NinjaAPI):
    def on_exception(self, request: HttpRequest, exc: Any) -> NoReturn:
        """The gate answers them all."""
        if isinstance(exc, ValidationError):
            faults = {_name_of(each["loc"]): f"{each['msg']}." for each in exc.errors[:_FAULTS_NAMED]}
            raise Refused(400, fields=faults)
        if isinstance(exc, HttpError):  # it wraps whatever the parser has raised
            if isinstance(exc.__cause__, Refused):
                raise exc.__cause__ from None
            raise Refused(exc.status_code, f"The body is not valid JSON: {exc.__cause__}.")
        raise exc


def _name_of(location: tuple[str | int, ...]) -> str:
    """A location begins with the part of the request, and then the name of the view's argument."""
    return ".".join(map(str, location[2:] or location[1:]))


api = _Api(
    title="Reelrank",
    version="1",
    description="Does what the pages do, under the same access rules. Times are seconds on a video's clock.",
    parser=_StrictJson(),
    renderer=_QuickJson(),
    openapi_url=None,
    openapi_extra={"security": [{"token": []}], "tags": [each.tag for each in _RESOURCES]},
)
for _resource in _RESOURCES:
    api.add_router("", _resource)

urlpatterns = [path("", include([each for each in api.urls[0] if each.name != "api-root"]))]  # type: ignore[union-attr]


@cache
def described() -> dict[str, Any]:
    schema = api.get_openapi_schema(path_prefix=f"{ROOT}/")
    for operations in schema["paths"].values():
        if "get" in operations and operations.get("head") is operations["get"]:
            del operations["head"]
    refusal = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    schema["components"]["schemas"]["Refusal"] = Refusal.model_json_schema()
    schema["components"] |= {
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        "responses": {status: {"description": text, "content": refusal} for status, text in MEANINGS.items()},
    }
    text = re.sub(r"Page_(\w+)_", r"\1Page", json.dumps(schema))
    plain = json.loads(text)
    shapes = plain["components"]["schemas"]  # ninja leaves those of parameters here too
    plain["components"]["schemas"] = {name: each for name, each in shapes.items() if f'/{name}"' in text}
    return plain
