import logging
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import sync_only_middleware

from accounts import outages
from accounts.answers import refusal
from accounts.middleware import Handler

logger = logging.getLogger(__name__)


class Outages:
    """Answers a full disk or a locked database in words, and with a status that has pages try again."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (outage := outages.of(error)):
            return None
        logger.warning("%s (%s)", outage.cause, error)
        outages.keep_reserve()
        response = refusal(outage.cause, outage.status)
        response["Retry-After"] = "3"
        return response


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
