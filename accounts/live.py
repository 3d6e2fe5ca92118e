"""Pages that stay up to date. One class serves a page over HTTP and its regions over a websocket."""

from typing import Any, ClassVar

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.views import View

from accounts.models import User
from accounts.roles import SignedInRequest


class LivePage(View):
    template: ClassVar[str]
    regions: ClassVar[dict[str, str]]
    """The name and template of each part that pushes redraw. The page places it with `{% region %}`."""

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        """What the page follows, besides its user's own topic and changes of access."""
        raise NotImplementedError

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        """The templates' context. Raises Http404 or PermissionDenied if the user may not see the page."""
        raise NotImplementedError

    @classmethod
    def draw(cls, user: User, state: dict[str, Any]) -> dict[str, str]:
        return {name: render_to_string(path, {**state, "user": user}) for name, path in cls.regions.items()}

    def get(self, request: SignedInRequest, **route: Any) -> HttpResponse:
        state = self.state(request.user, request.GET, **route)
        response = render(request, self.template, {**state, "regions": self.draw(request.user, state)})
        add_never_cache_headers(response)
        return response
