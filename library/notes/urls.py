from django.urls import path

from library.notes import views

urlpatterns = [
    path("videos/<uuid:video_id>/notes/", views.read, name="notes"),
    *(
        path(f"videos/<uuid:video_id>/notes/{kind}/", views.add, {"kind": kind}, name=f"note_{kind}")
        for kind in views.FORMS
    ),
]
