from django.urls import path

from feedback.browse.pages import RalliesPage

urlpatterns = [path("rallies/", RalliesPage.as_view(), name="rallies")]
