"""Queries that run at every mark. Building one takes Django several times as long as running it."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any

from django.db import connection
from django.db.models import QuerySet


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., tuple[Any, ...]]:
    """Make a function that builds a query of one column into one that reads that column afresh.

    The SQL is kept by the arguments, so it must depend on nothing else. Values are the database's own.
    """

    @lru_cache(maxsize=1024)
    def compiled(*arguments: Hashable) -> tuple[str, tuple[Any, ...]]:
        return build(*arguments).query.sql_with_params()

    @wraps(build)
    def read(*arguments: Hashable) -> tuple[Any, ...]:
        with connection.cursor() as cursor:
            cursor.execute(*compiled(*arguments))
            return tuple(value for (value,) in cursor.fetchall())

    return read
