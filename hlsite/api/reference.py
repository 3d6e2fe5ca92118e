"""The OpenAPI description, as a file and as a page that needs no script."""

import json
import re
from http import HTTPStatus
from typing import Any, TypeAlias

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from hlsite.api.gate import ROOT

Node: TypeAlias = dict[str, Any]

_BOUNDS = {
    "minimum": "from {}",
    "maximum": "up to {}",
    "maxLength": "up to {} characters",
    "maxItems": "up to {} items",
}


@login_not_required
@require_safe
@gzip_page
def schema(request: HttpRequest) -> HttpResponse:
    """It tells nothing of this library, and a generator of clients has no token."""
    return JsonResponse(_described())


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    described = _described()
    operations = [
        _operation(method, path, operation)
        for path, methods in described["paths"].items()
        for method, operation in methods.items()
    ]
    components = described["components"]
    state = {
        "info": described["info"],
        "root": ROOT,
        "resources": [
            tag | {"operations": [each for each in operations if tag["name"] in each["tags"]]}
            for tag in described["tags"]
        ],
        "statuses": {status: each["description"] for status, each in components["responses"].items()},
        "shapes": [(name, _fields(each)) for name, each in sorted(components["schemas"].items())],
    }
    return render(request, "api/reference.html", state)


def _described() -> Node:
    from hlsite.api.routes import described  # as `gate` does, only when it is asked for

    return described()


def _operation(method: str, path: str, operation: Node) -> Node:
    answers = {status: each for status, each in operation["responses"].items() if "$ref" not in each}
    asked = [each for each in operation["parameters"] if each["in"] != "path" or "enum" in each["schema"]]
    return operation | {
        "method": method.upper(),
        "path": path.removeprefix(ROOT),
        "description": _text(operation),
        "parameters": [_field(each["name"], each | each["schema"], each["required"]) for each in asked],
        "body": _content(operation.get("requestBody", {})),
        "answers": [
            (status, HTTPStatus(int(status)).phrase, _content(each)) for status, each in answers.items()
        ],
        "refusals": [status for status in operation["responses"] if status not in answers],
    }


def _content(part: Node) -> SafeString:
    kinds = (
        _kind(each["schema"]) if media_type == "application/json" else _file(media_type, each["schema"])
        for media_type, each in part.get("content", {}).items()
    )
    return format_html_join(", ", "{}", ([each] for each in kinds))


def _file(media_type: str, node: Node) -> str:
    return " ".join([media_type, *(f"with “{name}”" for name in node.get("properties", ()))])


def _fields(node: Node) -> list[Node]:
    required = node.get("required", ())
    return [_field(name, each, name in required) for name, each in node.get("properties", {}).items()]


def _field(name: str, node: Node, required: bool) -> Node:
    usual = None if required or node.get("default") is None else json.dumps(node["default"])
    return {"name": name, "kind": _kind(node), "text": _text(node), "required": required, "usual": usual}


def _kind(node: Node) -> SafeString:
    if "$ref" in node:
        return format_html('<a href="#{0}">{0}</a>', node["$ref"].rpartition("/")[2])
    if "anyOf" in node:
        return format_html_join(" or ", "{}", ([_kind(each)] for each in node["anyOf"]))
    if values := node.get("enum") or ("const" in node and [node["const"]]):
        return format_html_join(", ", "<code>{}</code>", ([each] for each in values))
    if "items" in node:
        kind = format_html("list of {}", _kind(node["items"]))
    elif isinstance(node.get("additionalProperties"), dict):
        kind = format_html("{}, by name", _kind(node["additionalProperties"]))
    else:
        kind = escape(node.get("format") or node.get("type", "anything"))
    bounds = [
        words.format(f"{node[key]:,.12g}") for key, words in _BOUNDS.items() if node.get(key, 2**53) < 2**53
    ]
    return format_html("{} ({})", kind, ", ".join(bounds)) if bounds else kind


def _text(node: Node) -> SafeString:
    return mark_safe(re.sub("`(.+?)`", r"<code>\1</code>", escape(node.get("description", ""))))
