"""Declaring an operation: its address, its refusals, and from its signature all the rest."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.http import HttpRequest
from ninja import Router
from ninja.operation import Operation
from pydantic import BaseModel

from hlsite.api.errors import Refused

View = TypeVar("View", bound=Callable[..., Any])

_ALWAYS = (400, 401, 503, 507)


def bytes_of(*media_types: str) -> dict[str, Any]:
    """The `content` of a request or a response that is a file."""
    return {each: {"schema": {"type": "string", "format": "binary"}} for each in media_types}


class Resource(Router):
    def __init__(self, name: str, about: str | None) -> None:
        super().__init__(tags=[name])
        self.tag = {"name": name, "description": about}
        self._declared: set[str] = set()

    def route(self, line: str, *refusals: int, status: int = 200, **openapi: Any) -> Callable[[View], View]:
        """`line` is the method and the path. The docstring gives the summary, and the annotation the answer.

        `refusals` are the statuses besides those that come with any operation, an id in a path, or a body.
        """
        method, path = line.split()

        def declare(view: View) -> View:
            @wraps(view)
            def strictly(request: HttpRequest, **values: Any) -> Any:
                _check_query(request, operation)
                return view(request, **values)

            returned = (signature := inspect.signature(view)).return_annotation
            is_json = returned is not None and issubclass(returned, BaseModel)
            summary, _, description = (inspect.getdoc(view) or "").partition("\n\n")
            statuses = {
                *_ALWAYS,
                *refusals,
                *[404] * ("{" in path),
                *[413, 422] * ("body" in signature.parameters),
            }
            refused = {each: {"$ref": f"#/components/responses/{each}"} for each in sorted(statuses)}
            self._declared.add(line)
            self.add_api_operation(
                path,
                [method, "HEAD"] if method == "GET" and f"HEAD {path}" not in self._declared else [method],
                strictly,
                response={204 if returned is None else status: returned if is_json else None},
                operation_id=view.__name__,
                summary=summary.removesuffix("."),
                openapi_extra={"description": " ".join(description.split())}
                | openapi
                | {"responses": openapi.get("responses", {}) | refused},
            )
            operation = vars(strictly)["_ninja_operation"]
            return view

        return declare


def _check_query(request: HttpRequest, operation: Operation) -> None:
    """A filter that is misspelt or given twice would otherwise be passed over, and give a wrong list."""
    queries = [each for each in operation.models if each.__ninja_param_source__ == "query"]
    known = {name for each in queries for name in each.__ninja_flatten_map__}
    lists = {name for each in queries for name in each.__ninja_collection_fields__}
    for name, values in request.GET.lists():
        if name not in known:
            raise Refused(400, fields={name: "There is no such parameter."})
        if values[1:] and name not in lists:
            raise Refused(400, fields={name: "Give it only once."})
