from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from accounts.models import User
from hlsite import status


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    User.objects.exists()  # up means that the database answers too
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("status/", status.StatusPage.as_view(), name="status"),
    path("status/retry/", status.act, {"action": "retry"}, name="retry_all_jobs"),
    path("status/<int:job_id>/retry/", status.act, {"action": "retry"}, name="retry_any_job"),
    path("status/<int:job_id>/cancel/", status.act, {"action": "cancel"}, name="cancel_any_job"),
    path("admin/", admin.site.urls),
    path("", include("hlsite.api.urls")),
    path("", include("hlsite.own_data.urls")),
    path("", include("accounts.urls")),
    path("", include("library.urls")),
    path("", include("ranking.urls")),
    path("", include("feedback.urls")),
    path("", include("reels.urls")),
]
