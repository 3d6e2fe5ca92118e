"""Transactions take turns, so that what one has read still holds when it writes.

SQLite has one writer by nature. `hlsite.postgres` gives PostgreSQL the same order.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

whose: ContextVar[int | None] = ContextVar("whose", default=None)


@contextmanager
def own_rows(user_id: int) -> Iterator[None]:
    """A transaction begun here only appends rows of this user's, so others' like it may run beside it."""
    token = whose.set(user_id)
    try:
        yield
    finally:
        whose.reset(token)
