from django.urls import path

from feedback.sheets import views

urlpatterns = [path("training/files/export/", views.download, name="export_labels")]
