"""The one door to the API: it takes a bearer token, never a cookie, and gives every refusal one shape."""

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt

from accounts import tokens
from accounts.roles import SignedInRequest
from hlsite.api.errors import Refused, refusal_for

ROOT = "/api/v1"
_ROUTES = "hlsite.api.routes"
"""Named and not imported, so that a process which serves no API never loads it, or pydantic."""


class TokenRequest(SignedInRequest):
    token: tokens.Token


@login_not_required
@csrf_exempt
def answer(request: TokenRequest, rest: str) -> HttpResponseBase:
    try:
        request.token = _token(request)
        request.user = request.token.user
        response = _in_shape(_routed(request, f"/{rest}"))
    except Exception as error:  # noqa: BLE001  each is answered, and an unknown one logged
        response = refusal_for(error).response()
    response.setdefault("Cache-Control", "no-store")
    return response


def in_api(address: str) -> str:
    """The pages' media and uploads have the same addresses here, under `ROOT`."""
    return ROOT + address.removesuffix("/")


def _token(request: HttpRequest) -> tokens.Token:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Refused(401, "Send a token, as “Authorization: Bearer TOKEN”. Make one at /tokens/.")
    if not (token := tokens.use(secret.strip())):
        raise Refused(401, "The token is wrong, expired or revoked.")
    return token


def _routed(request: HttpRequest, path: str) -> HttpResponseBase:
    view, _, route = resolve(path, _ROUTES)
    try:
        return view(request, **route)
    except ObjectDoesNotExist:  # a correction replaced the analysis between two queries
        if request.method not in ("GET", "HEAD"):  # part of it may be done, so only its client can repeat it
            raise Refused(503) from None
        return view(request, **route)


def _in_shape(response: HttpResponseBase) -> HttpResponseBase:
    """For the pages' own views, which refuse in plain text and point to the pages' addresses."""
    if "Location" in response:
        response["Location"] = in_api(response["Location"])
    if response.status_code < 400 or not isinstance(response, HttpResponse):
        return response
    cause = response.text if response["Content-Type"].startswith("text/plain") else ""
    shaped = Refused(response.status_code, cause).response()
    for name in ("Allow", "Content-Range"):
        if name in response:
            shaped[name] = response[name]
    return shaped
