from django.urls import path

from feedback.profiles import pages

urlpatterns = [
    path("profile/", pages.ProfilePage.as_view(), name="profile"),
]
