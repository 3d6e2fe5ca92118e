"""Queries that run at every mark. Building one takes Django several times as long as running it."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any

from django.db import connection
from django.db.models import QuerySet

_JOINED = {"sqlite": "group_concat", "postgresql": "string_agg"}


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., tuple[str, ...]]:
    """Make a function that builds a query of one column into one that reads that column afresh.

    The SQL is kept by the arguments, so it must depend on nothing else. Values come as the database's
    own text, in the query's order, with null as an empty one. They must hold no comma.
    """

    @lru_cache(maxsize=4096)
    def compiled(*arguments: Hashable) -> tuple[str, tuple[Any, ...]]:
        sql, parameters = build(*arguments).query.sql_with_params()
        # In one row, since each row that is fetched hands the interpreter to the other threads.
        joined = _JOINED[connection.vendor]
        return f"WITH t(c) AS ({sql}) SELECT {joined}(COALESCE(CAST(c AS TEXT), ''), ',') FROM t", parameters

    @wraps(build)
    def read(*arguments: Hashable) -> tuple[str, ...]:
        with connection.cursor() as cursor:
            cursor.execute(*compiled(*arguments))
            (text,) = cursor.fetchone()
        return () if text is None else tuple(text.split(","))

    return read
