from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from accounts.answers import refusal
from accounts.models import User

Handler = Callable[[HttpRequest], HttpResponse]


def as_named_viewer(get_response: Handler) -> Handler:
    """A page's script names the user that it acts for, since another may have signed in from another tab.

    The answer repeats the name, which tells it from the answer of a proxy or a hotel's sign-in page.
    """

    def check(request: HttpRequest) -> HttpResponse:
        if (tag := request.headers.get("X-Viewer")) is None:
            return get_response(request)
        if not (isinstance(request.user, User) and tag == request.user.tag):
            return refusal("You are signed out.", 401)
        response = get_response(request)
        response["X-Viewer"] = request.user.tag
        return response

    return check
