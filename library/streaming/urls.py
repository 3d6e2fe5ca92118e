from django.urls import path

from library.streaming import views

_PIECES = "videos/<uuid:video_id>/stream/<slug:fingerprint>/<slug:version>"

urlpatterns = [
    path("videos/<uuid:video_id>/stream", views.stream, name="stream"),
    path("videos/<uuid:video_id>/stream/about", views.about, name="stream_about"),
    path(f"{_PIECES}/index.m3u8", views.part, name="playlist"),
    path(f"{_PIECES}/<int:number>.ts", views.part, name="piece"),
]
