from django.urls import path

from ranking.desk import views

urlpatterns = [
    path("training/", views.TrainingPage.as_view(), name="training"),
    path("videos/<uuid:video_id>/score/", views.ScoringPage.as_view(), name="scoring"),
    path("videos/<uuid:video_id>/labels/", views.add_label, name="add_label"),
]
