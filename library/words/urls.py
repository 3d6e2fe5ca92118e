"""Search by words."""

from django.urls import path

from library.words import views

urlpatterns = [
    path("search/settings/", views.SettingsPage.as_view(), name="search_settings"),
    path("search/settings/on/", views.turn, {"on": True}, name="search_on"),
    path("search/settings/off/", views.turn, {"on": False}, name="search_off"),
    path("search/settings/forget/", views.forget, name="search_forget"),
    path("videos/<uuid:video_id>/moments/<int:moment_ms>.webp", views.picture, name="moment_picture"),
]
