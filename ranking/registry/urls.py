from django.urls import path

from ranking.registry import views

urlpatterns = [
    path("training/start/", views.train, name="train"),
    path("training/models/", views.ModelsPage.as_view(), name="models"),
    path("training/models/import/", views.import_model, name="import_model"),
    path("training/models/<uuid:model_id>.safetensors", views.export_model, name="export_model"),
    path("training/models/<slug:mode>/live/", views.make_live, name="make_live"),
    path("training/models/scene/<slug:mode>/live/", views.make_live, {"scene": True}, name="make_scene_live"),
]
