"""A program with a token."""

import json
import re
import warnings

from django.test import Client

from accounts import tokens
from hlsite.api.routes import described

ROOT = "/api/v1"


def operations():
    """The method, path and description of every one."""
    for path, methods in described()["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path.removeprefix(ROOT), operation


def _documented(method, path):
    """The statuses of the operation that this request is for."""
    for its_method, pattern, operation in operations():
        if its_method == method and re.fullmatch(re.sub(r"{\w+}", "[^/]+", pattern), path.partition("?")[0]):
            return set(map(int, operation["responses"]))
    return {401, 404, 405}


class Program:
    def __init__(self, visitor):
        self.user, self.token = visitor.user, tokens.make(visitor.user, "Tests")
        self.headers = {"Authorization": f"Bearer {self.token}"}
        self.client = Client(headers=self.headers)

    def send(self, method, path, body=None, **options):
        """Every answer has a status that the schema names, and every refusal the one shape."""
        path, data = path.removeprefix(ROOT), "" if body is None else body
        data = data if isinstance(data, str | bytes) else json.dumps(data, default=str)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "StreamingHttpResponse must consume")
            answer = self.client.generic(
                method, ROOT + path, data, **{"content_type": "application/json"} | options
            )
            answer.body = b"".join(answer)
        assert answer.status_code in _documented(method, path), (method, path, answer.body)
        if answer.status_code >= 400 and method != "HEAD":
            assert answer.json().keys() == {"status", "cause", "fields"}
            assert answer.json()["cause"]
        return answer

    def do(self, method, path, /, **body):
        answer = self.send(method, path, body or None)
        assert answer.status_code < 300, answer.body
        return answer.json() if answer.body else None

    def get(self, path):
        return self.do("GET", path)

    def post(self, path, /, **body):
        return self.do("POST", path, **body)

    def all(self, path):
        """The items of every page."""
        page = self.get(path)
        return page["items"] + (self.all(page["next"]) if page["next"] else [])

    def refused(self, method, path, /, **body):
        """The status and the cause."""
        answer = self.send(method, path, body or None).json()
        return answer["status"], answer["cause"]


def span_of(rally):
    return {name: rally[name] for name in ("start_s", "end_s")}


def named(rally):
    return span_of(rally) | {"video": rally["video"]}
