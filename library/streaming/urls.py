from django.urls import path

from library.views import media

urlpatterns = [path("videos/<uuid:video_id>/stream", media.stream, name="stream")]
