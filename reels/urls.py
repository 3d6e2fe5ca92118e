from django.urls import path

from reels import pages

urlpatterns = [
    path("reels/", pages.reels, name="reels"),
    path("reels/new/", pages.new, name="new_reel"),
]
