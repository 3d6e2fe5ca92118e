from django.urls import include, path

from feedback import pages, views

urlpatterns = [
    path("", include("feedback.profiles.urls")),
    path("profile/settings/", views.change_settings, name="taste_settings"),
    path("profile/reset/", views.reset, name="reset_taste"),
    path("videos/<uuid:video_id>/", pages.MatchPage.as_view(), name="match"),
    path("videos/<uuid:video_id>/marks/", views.mark, name="mark"),
    path("videos/<uuid:video_id>/plays/", views.play, name="play"),
    path("videos/<uuid:video_id>/rounds/", views.end_round, name="end_round"),
]
