from django.urls import path

from hlsite.own_data import views

urlpatterns = [
    path("your-data/", views.page, name="own_data"),
    path("your-data/all.zip", views.everything, name="own_archive"),
    path("your-data/<uuid:video_id>/<int:position>/", views.upload, name="own_file"),
]
