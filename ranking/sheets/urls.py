from django.urls import path

from ranking.sheets import views

urlpatterns = [
    path("training/files/", views.files, name="label_files"),
    path("training/files/<uuid:file_id>/", views.preview, name="label_file"),
    path("training/files/<uuid:file_id>/undo/", views.undo, name="undo_label_file"),
]
