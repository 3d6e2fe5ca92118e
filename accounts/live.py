"""Pages that stay up to date. One class serves a page over HTTP and its regions over a websocket."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpResponseBase, JsonResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers, get_conditional_response, set_response_etag
from django.views import View

from accounts.models import User
from accounts.roles import SignedInRequest

Part = Literal["whole", "personal", "working"]


class LivePage(View):
    template: ClassVar[str]
    regions: ClassVar[dict[str, str]]
    """The name and template of each part that pushes redraw. The page places it with `{% region %}`."""

    personal: ClassVar[tuple[str, ...]] = ()
    """If any are named, a push of the user's own topic redraws only these regions."""

    working: ClassVar[tuple[str, ...]] = ()
    """If any are named, the page follows the jobs on its user's videos, whose news redraws only these."""

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        """What the page follows, besides its user's own topic and changes of access."""
        raise NotImplementedError

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        """The templates' context. Raises Http404 or PermissionDenied if the user may not see the page."""
        raise NotImplementedError

    @classmethod
    def personal_state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        """As `state`, for the personal regions alone."""
        return cls.state(user, query, **route)

    @classmethod
    def working_state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        """As `state`, for the regions that show jobs."""
        return cls.state(user, query, **route)

    @classmethod
    def draw(cls, user: User, state: dict[str, Any], names: Iterable[str] = ()) -> dict[str, str]:
        return {
            name: render_to_string(cls.regions[name], {**state, "user": user})
            for name in names or cls.regions
        }

    @classmethod
    def drawn(
        cls, user: User, query: QueryDict, route: dict[str, Any], part: Part = "whole"
    ) -> tuple[dict[str, Any], dict[str, str]]:
        """The state, and the regions that it gives."""
        state_of, names = {
            "whole": (cls.state, ()),
            "personal": (cls.personal_state, cls.personal),
            "working": (cls.working_state, cls.working),
        }[part]

        def attempt() -> tuple[dict[str, Any], dict[str, str]]:
            state = state_of(user, query, **route)
            return state, cls.draw(user, state, names)

        try:
            return attempt()
        except ObjectDoesNotExist:  # a row was replaced between two queries, as a correction does
            return attempt()

    def get(self, request: SignedInRequest, **route: Any) -> HttpResponseBase:
        state, regions = self.drawn(request.user, request.GET, route)
        if request.headers.get("Accept") == "application/json":  # a page that has no socket asks
            fresh = set_response_etag(JsonResponse(regions))
            response = get_conditional_response(request, fresh["ETag"]) or fresh
        else:
            response = render(request, self.template, {**state, "regions": regions})
        add_never_cache_headers(response)
        return response
