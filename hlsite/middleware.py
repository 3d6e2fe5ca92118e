from typing import Any

from django.db import connection
from django.http import HttpRequest
from django.utils.decorators import sync_only_middleware

from accounts.middleware import Handler


@sync_only_middleware
def in_one_thread(get_response: Handler) -> Handler:
    """Placed last, it has Django run the middleware above it in one thread, not hop for each of them."""
    return lambda request: get_response(request)


@sync_only_middleware
def streams_without_database(get_response: Handler) -> Handler:
    """A paused player keeps its request open for hours, and must not keep a pooled connection with it."""

    def answer(request: HttpRequest) -> Any:
        response = get_response(request)
        if response.streaming and not connection.in_atomic_block:
            connection.close()
        return response

    return answer
