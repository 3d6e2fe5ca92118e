from django.urls import path

from library.views import shelf

urlpatterns = [path("library/", shelf.LibraryPage.as_view(), name="library")]
