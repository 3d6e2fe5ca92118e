from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from accounts.models import User


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    User.objects.exists()  # up means that the database answers too
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("library.urls")),
    path("", include("ranking.urls")),
    path("", include("feedback.urls")),
    path("", include("reels.urls")),
]
