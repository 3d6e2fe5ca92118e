"""Turning the routes and their rules into requests."""

import io
import re
import uuid
import warnings
import zipfile
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

from django.db import connection, transaction
from django.urls import URLResolver, get_resolver

from accounts.live import LivePage
from tests.stocked import restart
from tests.web.access.rules import RULES, Rule


def routes(patterns=None, prefix="", namespace=""):
    """The key, pattern and view of every one."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from routes(each.url_patterns, pattern, inner)
        else:
            yield namespace + each.name if each.name else pattern, pattern, each.callback


@dataclass(frozen=True)
class Request:
    name: str
    pattern: str
    view: object
    rule: Rule
    ids: dict

    def __str__(self):
        return f"{self.name}: {self.rule.method} {self.url}"

    def _filled(self, given):
        return {
            name: value.format(**self.ids) if isinstance(value, str) else value
            for name, value in given.items()
        }

    @cached_property
    def url(self):
        values = self.ids | self._filled(self.rule.at)
        path = self.rule.path or "/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", self.pattern)
        return f"{path.format(**values)}?{self.rule.query.format(**self.ids)}".removesuffix("?")

    @property
    def fields(self):
        return {"client_id": uuid.uuid4(), "start_s": 1.9, "end_s": 4.1} | self._filled(self.rule.fields)

    @property
    def is_live(self):
        return issubclass(getattr(self.view, "view_class", object), LivePage)

    def mentions(self, value):
        return str(value) in f"{self.url} {self.fields}"

    def send(self, client, method=None):
        """Whatever it changes is rolled back. The answer gains its whole `body`, and its `writes` in SQL."""
        method, cookies, writes = method or self.rule.method, deepcopy(client.cookies), []
        options = {"headers": self._filled(self.rule.headers)}
        if method == "POST":
            options["data"] = {name: _as_sent(value) for name, value in self.fields.items()}

        def note(execute, sql, *rest):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")):
                writes.append(sql)
            return execute(sql, *rest)

        with transaction.atomic(), connection.execute_wrapper(note), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "StreamingHttpResponse must consume")
            answer = getattr(client, method.lower())(self.url, **options)
            answer.body, answer.writes = b"".join(answer), writes
            transaction.set_rollback(True)
        if writes:
            restart()  # a log in memory may have read the row that is gone
        client.cookies = cookies
        return answer


def _as_sent(value):
    if isinstance(value, bytes):
        value = io.BytesIO(value)
        value.name = "file.csv"
    return value


def requests(ids):
    return [
        Request(name, pattern, view, rule, ids)
        for name, pattern, view in routes()
        for rule in ((RULES[name],) if isinstance(RULES[name], Rule) else RULES[name])
    ]


def unpacked(body, name=""):
    """The name and bytes of an answer, and of every file within it."""
    yield name, body
    if body.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            for member in archive.namelist():
                yield from unpacked(archive.read(member), member)


def text_of(answer):
    """With its headers."""
    parts = (f"{name} {body.decode(errors='replace')}" for name, body in unpacked(answer.body))
    return f"{answer.headers} {' '.join(parts)}"
