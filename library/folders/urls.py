from django.urls import path

from library.folders import views

urlpatterns = [
    path("folders/", views.FoldersPage.as_view(), name="folders"),
    path("folders/add/", views.add, name="add_folder"),
    path("folders/<int:folder_id>/", views.change, name="change_folder"),
    path("folders/skipped/<int:file_id>/", views.retry_file, name="retry_file"),
]
