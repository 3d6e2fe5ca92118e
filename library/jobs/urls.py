from django.urls import path

from library.jobs import views

urlpatterns = [
    path("videos/<uuid:video_id>/cancel/", views.cancel_analysis, name="cancel_analysis"),
    path("work/<slug:kind>/cancel/", views.act_on_kind, {"action": "cancel"}, name="cancel_work"),
    path("work/<slug:kind>/retry/", views.act_on_kind, {"action": "retry"}, name="retry_work"),
]
