"""The one shape of a refusal, and which failure gives which status."""

import logging
from collections.abc import Mapping
from typing import TypeVar

from django.core.exceptions import (
    NON_FIELD_ERRORS,
    PermissionDenied,
    RequestDataTooBig,
    SuspiciousOperation,
    ValidationError,
)
from django.forms import BaseForm
from django.http import Http404, JsonResponse
from django.http.multipartparser import MultiPartParserError

from accounts import outages
from library.player import NotAnalysed
from library.uploads import UploadRefused
from ranking.blind import Unfinished
from reelrank.errors import BadInput

logger = logging.getLogger(__name__)

AnyForm = TypeVar("AnyForm", bound=BaseForm)

MEANINGS = {
    400: "The request does not fit the schema.",
    401: "The token is missing, wrong, expired or revoked.",
    403: "You may not do this.",
    404: "It does not exist, or you may not see it.",
    405: "This address does not take that method.",
    409: "It is not ready for this.",
    411: "A request must state its length.",
    413: "It is too large.",
    416: "The range lies outside the file.",
    422: "The request fits the schema, and breaks a rule that the cause names.",
    500: "The server failed. Its log has the cause.",
    503: "The server cannot do this just now. Try again.",
    507: "The server's disk is full.",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "3"}}


class Refused(Exception):
    def __init__(self, status: int, cause: str = "", fields: Mapping[str, str] | None = None) -> None:
        """The cause goes on to name each field that is at fault."""
        self.status, self.fields = status, dict(fields or {})
        named = (f"{name}: {fault}" for name, fault in self.fields.items())
        super().__init__(" ".join(filter(None, [cause, *named])) or MEANINGS.get(status, ""))

    def response(self) -> JsonResponse:
        content = {"status": self.status, "cause": str(self), "fields": self.fields}
        return JsonResponse(content, status=self.status, headers=_HEADERS.get(self.status))


def valid(form: AnyForm) -> AnyForm:
    """One of the pages' forms, which holds the rules."""
    if not form.is_valid():
        faults = {name: str(errors[0]) for name, errors in form.errors.items()}
        raise Refused(422, faults.pop(NON_FIELD_ERRORS, ""), faults)
    return form


def refusal_for(error: Exception) -> Refused:
    match error:
        case Refused():
            return error
        case Http404():
            return Refused(404)
        case PermissionDenied():
            return Refused(403, str(error))
        case Unfinished():
            return Refused(403, error.messages[0])
        case NotAnalysed():
            return Refused(409, str(error))
        case UploadRefused():
            return Refused(error.status, str(error))
        case ValidationError():
            return Refused(422, " ".join(error.messages))
        case BadInput():
            return Refused(422, str(error))
        case RequestDataTooBig():
            return Refused(413)
        case SuspiciousOperation() | MultiPartParserError():
            return Refused(400, "The request is malformed, or has too many parts.")
    if outage := outages.of(error):
        logger.warning("%s (%s)", outage.cause, error)
        outages.keep_reserve()
        return Refused(*outage)
    logger.error("The API could not answer", exc_info=error)
    return Refused(500)
